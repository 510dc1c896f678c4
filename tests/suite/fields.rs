//! `[field]`: against matrix games, against closed forms, and with its slips.

use egtlab::{Report, RunOptions, Scenario, Value};

use crate::{assert_located, holds, run, text_of, try_run};

/// Two strategies, of which B earns 0.
fn against_nothing(payoff: &str, rest: &str) -> String {
    format!("[field]\nstrategies = ['A', 'B']\npayoffs = ['{payoff}', 0]\n{rest}")
}

fn float(report: &Report, path: &str) -> f64 {
    match report.get(path) {
        Some(Value::Float(value)) => value,
        other => panic!("{path} is {other:?}"),
    }
}

#[test]
fn a_linear_field_moves_like_its_matrix_under_every_rule() {
    let matrix = "game = { strategies = ['A', 'B', 'C'], payoffs = [[0, -1, 2], [3, 0, -1], [-1, 2, 0.5]] }";
    let field = "field = { strategies = ['A', 'B', 'C'], payoffs = ['2*C - B', '3*A - C', '2*B - A + C/2'] }";
    for rule in [
        "kind = 'replicator'",
        "kind = 'discrete'\nbaseline = 2",
        "kind = 'replicator-mutator'\nbaseline = 2\nmutation = 0.05",
        "kind = 'logit'\ntemperature = 0.2",
        "kind = 'smith'",
        "kind = 'bnn'",
        "kind = 'best-response'",
    ] {
        let dynamics = format!(
            "[dynamics]\n{rule}\ninitial = [0.7, 0.3, 0]\ntime = 3\nintroduce = [{{ time = 1, strategy = 'C', share = 0.1 }}]"
        );
        let [table, free] = [matrix, field].map(|game| run(&format!("{game}\n{dynamics}")));
        for path in ["dynamics.final.A", "dynamics.final.C", "dynamics.mean.B"] {
            let tolerance = if path.contains("mean") { 1e-5 } else { 1e-7 };
            assert!((float(&table, path) - float(&free, path)).abs() < tolerance, "{rule}: {path}");
        }
    }
}

#[test]
fn a_brief_pulse_is_never_stepped_over() {
    for pulse in [
        "if(t < 400, 0, if(t < 400.01, -200, 0))",
        "-200*(abs(t - 400) < 0.005)",
        "if((t - 400)*(t - 400.01) < 0, -200, 0)",
        "-200*max(0, 1 - 100*abs(t - 400))",
        "-200/sqrt(3.14159265358979)*exp(-((t - 400)/0.01)^2)",
        "-200*(clock > 400)*(clock < 400.01)",
        "if(abs(t - 400*(A + B)) < 0.005, -200, 0)",
    ] {
        let rest = "variables.clock = { initial = 0, rate = 1 }\n[dynamics]\ntime = 1000\n";
        holds(&against_nothing(pulse, &format!("{rest}[expect]\ndynamics.final.A = '1/(1 + exp(2))'")));
    }
    let rest = "[dynamics]\nkind = 'best-response'\ntime = 401\n[expect]\ndynamics.final.A = 'exp(-1)'";
    holds(&against_nothing("if(t < 400, 1, -1)", rest));
}

#[test]
fn variables_follow_their_closed_forms_at_any_scale() {
    let report = holds(&against_nothing(
        "0",
        "[field.variables]
        twice = '2*share'
        share = { initial = 0.1, rate = '3*share*(1 - share)' }
        tiny = { initial = 0, rate = '1e-20 - tiny' }
        cells = { initial = 1, rate = '20*cells' }
        fast = { initial = 0, rate = '1e8*(share - fast)' }
        [dynamics]
        time = 2
        [expect.dynamics.variables]
        twice = '2/(1 + 9*exp(-6))'
        fast = '1/(1 + 9*exp(-6))'
        tiny = { near = '1e-20*(1 - exp(-2))', within = 1e-28 }
        cells = { near = 'exp(40)', within = 1e9 }",
    ));
    assert!(text_of(&report, "frequencies.csv").starts_with("run,time,A,B,twice,share,tiny,cells,fast\n"));
}

#[test]
fn a_share_comes_back_from_closer_to_1_than_a_float_can_tell() {
    let rest =
        "variables.n = { initial = 0.5, rate = 'n*(1 - n)*if(t < 100, 1, -1)' }\n[dynamics]\ntime = 200\n";
    holds(&against_nothing("0", &format!("{rest}[expect]\ndynamics.variables.n = 0.5")));
}

#[test]
fn where_a_run_settles_does_not_depend_on_the_unit_or_on_a_hopeless_strategy() {
    for unit in ["1e-12", "1", "1e12"] {
        let report = holds(&format!(
            "[field]\nstrategies = ['A', 'B', 'C']\npayoffs = ['{unit}*(1 - A^2)', '{unit}*0.51', '-1e9*{unit}']
            [dynamics]\n[expect]\ndynamics = {{ final = [0.7, 0.3, 0], outcome = 'settled' }}
            analysis.rest_points = {{ contains = [{{ x = [0.7, 0.3, 0], stability = 'stable' }}] }}"
        ));
        assert_eq!(report.warnings(), [""; 0]);
    }
    let blurred =
        "field = { strategies = ['A', 'B'], payoffs = ['1e13 - A', '1e13 - B'] }\n[dynamics]\ntime = 1";
    assert!(run(blurred).warnings()[0].contains("rounding blurs"));
}

#[test]
fn a_population_is_held_at_a_jump_that_pushes_it_back() {
    let rest = "[dynamics]\n[expect.dynamics]\nfinal.A = 0.3\noutcome = 'settled'\nsliding_from = { near = 'ln(7/3)', within = 0.001 }";
    assert!(holds(&against_nothing("if(A < 0.3, 1, -1)", rest)).summary().contains("steep ramp"));
}

#[test]
fn rest_points_have_their_variables_and_their_stability() {
    holds(&against_nothing(
        "1 - N",
        "variables.N = { initial = 3, rate = 'N*(2*A - N)' }
        [expect.analysis]
        rest_points_are_complete = false
        rest_points = [
          { x = [0.5, 0.5], variables.N = 1, stability = 'stable' },
          { x = [1, 0], variables.N = 2, stability = 'unstable' },
          { x = [1, 0], variables.N = 0, stability = 'unstable' },
          { x = [0, 1], variables.N = 0, stability = 'unstable' },
        ]",
    ));
    let flat = "[expect]\nanalysis.rest_points = [{ x = [0, 1], stability = 'stable' }, { x = [1, 0], stability = 'unstable' }]";
    holds(&against_nothing("-A*B", flat));
    holds(&against_nothing("0", "[expect]\nanalysis.rest_points = { contains = [{ is_isolated = false }] }"));
}

#[test]
fn an_unstable_or_chaotic_end_says_so() {
    assert!(run(&against_nothing("A - B", "[dynamics]")).warnings()[0].contains("unstable rest point"));
    let lorenz = "[field.variables]
        x = { initial = 1, rate = '10*(y - x)' }
        y = { initial = 1, rate = 'x*(28 - z) - y' }
        z = { initial = 1, rate = 'x*y - 8/3*z' }
        [dynamics]
        time = 50";
    assert!(run(&against_nothing("0", lorenz)).warnings()[0].contains("sensitive"));
}

#[test]
fn a_sweep_charts_a_variable() {
    let text = against_nothing(
        "k - n",
        "variables.n = { initial = 0, rate = 'A - n' }
        [parameters]\nk = 0.5\n[dynamics]\n[sweep]\ngrid.k = [0.2, 0.4, 0.6]\nplot = 'dynamics.variables.n'
        [expect]\ndynamics.variables.n = 'k'",
    );
    let report = Scenario::from_toml(&text).unwrap().run(&RunOptions::new()).unwrap();
    assert!(report.expectations_hold() && report.chart_svg("sweep").unwrap().contains("final value of n"));
}

#[test]
fn slips_and_undefined_states_name_their_place_and_their_cause() {
    for (payoff, rest, words) in [
        ("ln(A - B)", "[dynamics]\ninitial = [0.2, 0.8]", "at time 0, where A = 0.2, B = 0.8: it takes ln"),
        ("sqrt(A - 0.5) - 1", "[dynamics]\ninitial = [0.8, 0.2]", "A = 0.5, B = 0.5: it takes sqrt"),
        ("1/A", "[dynamics]\ninitial = [0, 1]\ntime = 0", "divides by zero"),
        ("1/(0.5 - A)", "[dynamics]\ninitial = [0.8, 0.2]", "without bound"),
        ("1", "variables.n = { initial = 1, rate = 'n^2' }\n[dynamics]\ntime = 2", "without bound at time 1"),
        ("1", "variables.n = { initial = 1, rate = 'n' }\n[dynamics]\ntime = 1000", "without bound"),
        ("-1", "[dynamics]\nkind = 'discrete'", "set `baseline`"),
        ("t", "[dynamics]", "as in `time = 100`"),
        ("t", "[analysis]\ncompute = ['rest_points']", "does not depend on the time"),
        ("a", "", "did you mean `A`?"),
        ("u", "variables = { u = 'v', v = '2*u' }", "u uses v uses u"),
        ("1", "variables.A = 1", "both a variable and a strategy"),
        ("1", "variables.t = 1", "both a variable and the time"),
        ("1", "variables.n = { rate = 1 }", "needs `initial`"),
        ("1", "[parameters]\nB = 1", "both a strategy and a parameter"),
        ("1", "[parameters]\nt = 1", "`t` is the time"),
        ("1", "[population]\nsize = 9\nprocess = 'moran'\nselection = 0", "infinite population"),
        ("1", "[game]\nstrategies = ['A']\npayoffs = [[1]]", "one game"),
    ] {
        let text = against_nothing(payoff, rest);
        let error = try_run(&text).map(|_| ()).expect_err(&text);
        assert!(error.to_string().contains(words), "{error}");
        assert_located(&error, &[("", text.as_bytes())]);
    }
}

#[test]
fn sliding_mixes_the_motions_and_not_the_doses() {
    // N is held at 1/2, so the time on the drug, and with it selection, is the same for both forms of the kill.
    let ends = ["1.2*drug", "1.32*drug/(0.1 + drug)"].map(|kill| {
        let report = run(&format!(
            "[field]\nstrategies = ['S', 'R']\npayoffs = ['fS', 'fR']
            variables = {{ N = {{ initial = 0.1, rate = 'N*(S*fS + R*fR)' }}, drug = 'N > 0.5', fS = '1 - N - {kill}', fR = '0.7*(1 - N) - 0.3*drug' }}
            [dynamics]\ninitial = [0.99, 0.01]\ntime = 15"
        ));
        float(&report, "dynamics.final.S")
    });
    assert!(ends.iter().all(|end| (end - 0.89276).abs() < 1e-5), "{ends:?}");
}

#[test]
fn under_best_response_nobody_leaves_one_best_reply_for_another() {
    let rest =
        "[dynamics]\nkind = 'best-response'\ninitial = [0.42, 0.58]\n[expect]\ndynamics.final.A = 0.42";
    let summary = holds(&against_nothing("max(0, 0.4 - A)", rest)).summary();
    assert!(summary.contains("That holds for the replicator equation"));
}

#[test]
fn a_variable_is_followed_and_found_far_from_its_first_size() {
    for (initial, rate, size) in [
        (1e12, "0.1*(100 - N)", 100.0),
        (1e12, "N*(1 - N/10)", 10.0),
        (1e12, "N*(1 - N/10)*(N - 1)/(1 + N)", 10.0),
        (1.0, "0.1*N*(1 - N/1e13)", 1e13),
        (1.0, "0.1*N*ln(1e12/N)", 1e12),
    ] {
        let near = format!("{{ near = {size:e}, within = {:e} }}", size * 1e-6);
        let rest = format!(
            "variables.N = {{ initial = {initial:e}, rate = '{rate}' }}\n[dynamics]\n[expect]\ndynamics.variables.N = {near}
            analysis.rest_points = {{ contains = [{{ variables.N = {near}, stability = 'stable' }}] }}"
        );
        holds(&against_nothing("1", &rest));
    }
    let rest =
        "variables.N = { initial = 1e9, rate = '100 - N' }\n[dynamics]\nkind = 'best-response'\ntime = 17
        [expect]\ndynamics.variables.N = { near = '100 + (1e9 - 100)*exp(-17)', within = 1e-4 }";
    holds(&against_nothing("N - 200", rest));
}

#[test]
fn stability_at_a_bend_or_a_jump_is_judged_from_each_side() {
    for (payoff, x) in [
        ("max(3*(0.5 - A), A - 0.5)", "[0.5, 0.5]"),
        ("if(A > 0, 1, -1)", "[0, 1]"),
        ("A*(0.0005 - A)", "[0, 1]"),
    ] {
        let rest = format!(
            "[expect]\nanalysis.rest_points = {{ contains = [{{ x = {x}, stability = 'unstable' }}] }}"
        );
        holds(&against_nothing(payoff, &rest));
    }
}

#[test]
fn a_run_ends_on_a_cycle_only_if_that_lasts() {
    let commons = "variables.n = { initial = 0.3, rate = 'n*(1 - n)*(2*A - B)' }\n[dynamics]\n";
    let payoff = "(1 - n)*(1.5*A + 0.2*B) - n*(3*A + B)";
    holds(&against_nothing(payoff, &format!("{commons}[expect]\ndynamics.outcome = 'cycling'")));
    let late = run(&against_nothing(payoff, &format!("{commons}time = 1e18")));
    assert!(late.stopped_by().unwrap().message().contains("floats can no longer tell"));
    holds(
        "[field]\nstrategies = ['A']\npayoffs = [0]\n[field.variables]
        N = { initial = 1, rate = 'N*(1 - N/K) - N*P/(1 + N)' }
        P = { initial = 1, rate = 'P*(N/(1 + N) - 0.5)' }
        K = { initial = 6, rate = '(2 - K)*(1e-6 + 0.002*(6 - K))' }
        [dynamics]\n[expect]\ndynamics = { outcome = 'settled', variables.P = { near = 1, within = 1e-4 } }",
    );
}

#[test]
fn best_response_passes_a_switch_that_rounding_hides() {
    let rest = "variables.w = { initial = 0.499999999999, rate = '1e-5*(A - w)' }
        [dynamics]\nkind = 'best-response'\ninitial = [0.6, 0.4]\ntime = 0.5";
    // A decays until its mean is 1/2, at t = 0.376, and then grows again.
    assert!((float(&run(&against_nothing("0.5 - w", rest)), "dynamics.final.A") - 0.4802).abs() < 1e-3);
}
