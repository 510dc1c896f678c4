//! The report as one self-contained page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::summary::is_numeric;
use crate::error::{Error, printable};
use crate::report::{Block, Document, Value};

const STYLE: &str = "body{font:17px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:58rem;margin:2rem auto;padding:0 1rem}\
h1{font-size:1.9rem;margin-bottom:.3rem}h2{font-size:1.2rem;margin:1.8rem 0 .4rem;border-bottom:1px solid #ddd}\
p{margin:.3rem 0}.detail{margin-left:1.5rem;color:#444}.warning{background:#fff4dc;border-left:4px solid #e69f00;padding:.3rem .7rem}\
div{overflow-x:auto}table{border-collapse:collapse;margin:.5rem 0;font-variant-numeric:tabular-nums}\
th,td{padding:.15rem .8rem;text-align:left;border-bottom:1px solid #e5e5e5}th{border-color:#888}.number{text-align:right}\
img{display:block;max-width:100%;margin:1.5rem auto}footer{margin-top:2rem;color:#666;font-size:.85rem}";

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn block(block: &Block) -> String {
    match block {
        Block::Text(text) if text.starts_with(' ') => {
            format!("<p class=\"detail\">{}</p>\n", escape(text.trim()))
        }
        Block::Text(text) => format!("<p>{}</p>\n", escape(text)),
        Block::Drawing(lines) => {
            format!("<pre>{}</pre>\n", lines.lines().map(escape).collect::<Vec<_>>().join("\n"))
        }
        Block::Table(rows) | Block::Formulas(rows) => {
            let row = |(i, cells): (usize, &Vec<String>)| {
                let tag = if i == 0 { "th" } else { "td" };
                let cell = |(j, text): (usize, &String)| {
                    format!(
                        "<{tag}{}>{}</{tag}>",
                        if is_numeric(rows, j) { " class=\"number\"" } else { "" },
                        escape(text)
                    )
                };
                format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
            };
            format!("<div><table>\n{}</table></div>\n", rows.iter().enumerate().map(row).collect::<String>())
        }
    }
}

pub fn render(
    document: &Document,
    stopped: Option<&Error>,
    svgs: &[impl AsRef<[u8]>],
    gifs: &[impl AsRef<[u8]>],
) -> String {
    let title = escape(&document.title);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
    );
    page.extend(document.description.iter().map(|text| format!("<p>{}</p>\n", escape(text))));
    page.extend(
        stopped.map(|error| format!("<p class=\"warning\">Not complete: {}</p>\n", escape(&error.brief()))),
    );
    page.extend(
        document.warnings.iter().map(|text| format!("<p class=\"warning\">Warning: {}</p>\n", escape(text))),
    );
    for section in &document.sections {
        if !section.title.is_empty() {
            page += &format!("<h2>{}</h2>\n", escape(&section.title));
        }
        page.extend(section.blocks.iter().map(block));
    }
    let image = |name: &str, kind: &str, bytes: &[u8]| {
        format!("<img alt=\"{name}\" src=\"data:image/{kind};base64,{}\">\n", STANDARD.encode(bytes))
    };
    page.extend(
        document.charts.iter().zip(svgs).map(|(chart, svg)| image(chart.name, "svg+xml", svg.as_ref())),
    );
    page.extend(
        document
            .animations
            .iter()
            .zip(gifs)
            .map(|(animation, gif)| image(animation.name, "gif", gif.as_ref())),
    );
    let seed = if let Some(Value::Integer(seed)) = document.data.get("seed") {
        format!(", seed {seed}")
    } else {
        String::new()
    };
    page + &format!("<footer>egtlab {}{seed}</footer>\n</body>\n</html>\n", env!("CARGO_PKG_VERSION"))
}
