use super::*;
use crate::expr::Expr;
use crate::report::chart::{Animation, Chart};
use crate::report::{Block, record};

/// What a reader copies.
fn text_of(html: &str) -> String {
    let text: String =
        html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace(['\u{a0}', '\u{202f}'], " ")
}

fn hawk_dove() -> Value {
    record! {
        "parameters" => record! { "R" => 2u32, "P" => 5u32, "a" => 1u32 },
        "game" => record! { "strategies" => Value::list(["1e5", "-1"]) },
    }
}

#[test]
fn a_copied_formula_reads_as_it_was_typed() {
    for (typed, copied) in [
        ("(R-P)/2", "(R − P)/2"),
        ("3*R/4 - P/4", "(3*R)/4 − P/4"),
        ("-3/2, min(a, b)", "−3/2, min(a, b)"),
        ("74.6 + 0.05 + 2.5e-9 + 1e20", "74.6 + 0.05 + 2.5 × 10^−9 + 10^20"),
        ("cost*2 - -gain*share", "cost × 2 − (−gain · share)"),
        ("~1.5", "≈1.5"),
        ("R +", "R +"),
    ] {
        assert_eq!(text_of(&Vocabulary::default().expressions(typed)), copied);
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn a_copied_formula_has_the_value_of_the_typed_one(
        typed in r"-?(\(-?[ab2]([-+*/^<]-?[ab3]){1,2}\)|[ab2]|1e-9)([-+*/^]-?(\(-?[ab2]([-+*/^]-?[ab3]){1,2}\)|[ab2])){0,3}"
    ) {
        let algebra = crate::expr::Exact::new(|name: &str| Ok(if name == "a" { 2u8 } else { 3u8 }.into()));
        let value = |text: &str| Expr::parse(text).ok()?.evaluate(&algebra).ok();
        let (expected, copied) = (value(&typed), text_of(&Vocabulary::default().expressions(&typed)));
        if expected.is_some() && !algebra.has_rounded() {
            proptest::prop_assert_eq!(value(&copied), expected, "{}", copied);
        }
    }
}

#[test]
fn a_sentence_keeps_its_words_and_has_its_mathematics_set() {
    let data = hawk_dove();
    let vocabulary = Vocabulary::of(&data);
    for (text, copied, fractions) in [
        ("It earns -3/2, not 2/5.", "It earns −3/2, not 2/5.", 2),
        ("a chance of 2.49e-543 (~0.50)", "a chance of 2.49 × 10^−543 (≈0.50)", 0),
        ("Dove = (P - R)/P if R <= P and R > 0.", "Dove = (P − R)/P if R ≤ P and R > 0.", 1),
        ("a mix (Hawk = R/P), or (R/2).", "a mix (Hawk = R/P), or (R/2).", 2),
        ("x / R/P, x - R/P, 1/2^3, 1/2/2020, A-1, `1/2`", "x / R/P, x − R/P, 1/2^3, 1/2/2020, A-1, 1/2", 0),
        ("Bishop-Cannings: R = 1/3 (0.333), P = 1e-9", "Bishop-Cannings: R = 1/3 (0.333), P = 10^−9", 1),
        ("x = ~1.41", "x ≈ 1.41", 0),
        ("1e5 beats -1.", "1e5 beats -1.", 0),
    ] {
        let html = vocabulary.sentence(text);
        assert_eq!((text_of(&html).as_str(), html.matches("\"fraction\"").count()), (copied, fractions));
    }
}

#[test]
fn figures_stand_by_their_sections_and_are_numbered_in_order() {
    let with_text = |mut section: Section| {
        section.blocks.push(Block::Text("Words.".into()));
        section
    };
    let chart = |name| Chart { caption: format!("About {name}."), ..Chart::picture(name, "A \"title\"") };
    let document = Document {
        description: Some("One `a<b`\nline 1/2.\n \nTwo ` *b*.".into()),
        sections: [
            Section::answer(),
            Section::new("First").illustrated_by(&["absent", "named"]),
            Section::new("Second").illustrated_by(&["named"]),
            Section::detail("Small print").illustrated_by(&["late"]),
        ]
        .map(with_text)
        .to_vec(),
        charts: vec![chart("late"), chart("spare"), chart("named")],
        animations: vec![Animation { name: "late", caption: "It moves.".into(), ..Animation::default() }],
        ..Document::default()
    };
    let page = render(&document, None, &["1", "2", "3"], &["4"]);
    let places = [
        ">One <code>a&lt;b</code> line 1/2.</p>",
        ">Two ` *b*.</p>",
        "class=\"answer\"",
        "<h2>First",
        "alt=\"Chart: A &quot;title&quot;.\"",
        "Figure 1.</strong> About named.",
        "<h2>Second",
        "Figure 2.</strong> About spare.",
        "<h2>Further results",
        "<h3>Small print",
        "Figure 3.</strong> About late.",
        "Figure 4.</strong> It moves.",
    ]
    .map(|text| page.find(text).expect(text));
    assert!(places.is_sorted() && page.matches("<figure").count() == 4, "{page}");
    assert_eq!([svg_in(&page, "spare"), svg_in(&page, "absent")], [Some(b"2".to_vec()), None]);
}
