//! The export of a game and its equilibria as LaTeX tables.

use egtlab::{ExportFormat, Scenario};

use crate::{Desk, HAWK_DOVE};

#[track_caller]
fn assert_says(scenario: &str, parts: &[&str]) -> String {
    let tex = Scenario::from_toml(scenario).unwrap().export(ExportFormat::Latex).unwrap();
    for part in parts {
        assert!(tex.contains(part), "{part} is not in:\n{tex}");
    }
    tex
}

#[test]
fn a_symmetric_game_has_its_letters_values_and_rest_points() {
    let tex = assert_says(
        HAWK_DOVE,
        &[
            "need no package",
            r"Hawk & $\displaystyle \frac{R - P}{2}$ & $R$ \\",
            r"Hawk & $-\frac{3}{2}$ & $2$ \\",
            "with $R = 2$, $P = 5$",
            r"$\frac{2}{5}$ Hawk $+$ $\frac{3}{5}$ Dove & $\frac{3}{5}$ & yes & yes & stable \\",
            r"Dove & $1$ & no & no & unstable \\",
        ],
    );
    assert_eq!(
        Desk::new().write("scenario.toml", HAWK_DOVE).egtlab("export scenario.toml --to latex").out,
        tex
    );
}

#[test]
fn decimals_stay_as_typed_and_rounded_numbers_say_so() {
    let game = "game = { strategies = ['Hawk', 'Bully'], payoffs = [[-19.5, 74.6], [4.9, 41.5]] }";
    assert_says(game, &["Hawk & $-19.5$ & $74.6$", r"${\approx}{0.5757}$ Hawk"]);
}

#[test]
fn two_roles_have_their_nash_equilibria_and_a_zero_sum_game_its_value() {
    let roles = "[game]\nrows = ['U', 'D']\ncolumns = ['L', 'R']\npayoffs = [[3, 0], [0, 1]]\n";
    assert_says(
        &format!("{roles}column_payoffs = [[1, 0], [0, 2]]"),
        &[
            "U & $3$, $1$ & $0$, $0$",
            "D & R & $1$, $2$",
            r"$\frac{2}{3}$ U $+$ $\frac{1}{3}$ D & $\frac{1}{4}$ L",
        ],
    );
    assert_says(
        &format!("{roles}zero_sum = true"),
        &["pays the row player", r"Value of the game & $\frac{3}{4}$"],
    );
}

#[test]
fn names_stay_text_and_stay_apart() {
    let tex = assert_says(
        r#"
        title = "x\n\\input{secret}"
        game.strategies = ['[\a]&#$%_{}~^', "Mäuse β", "Як", "Iak"]
        game.payoffs = [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
        "#,
        &[
            r"{[}\textbackslash{}a]\&\#\$\%\_\{\}\textasciitilde{}\textasciicircum{}",
            r#"M\"{a}use \ensuremath{\beta}"#,
            "Iak (3) & Iak (4)",
            "Як as Iak (3)",
            "no evolutionarily stable strategy",
            "continuum",
        ],
    );
    assert!(
        tex.lines()
            .filter(|line| !line.starts_with('%'))
            .all(|line| line.is_ascii() && !line.contains("input"))
    );
}

#[test]
fn a_large_game_says_what_is_left_out() {
    let names: Vec<String> = (0..30).map(|i| format!("s{i}")).collect();
    let payoffs: Vec<Vec<u8>> = (0..30).map(|i| (0..30).map(|j| u8::from(i == j)).collect()).collect();
    assert_says(
        &format!("game = {{ strategies = {names:?}, payoffs = {payoffs:?} }}"),
        &[
            "The matrix is left out",
            "too slow at this size: the rest points",
            "Only the first 24 of 30 are shown",
        ],
    );
}
