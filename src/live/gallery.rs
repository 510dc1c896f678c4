//! The lessons by topic, each with the question that it opens with.

use serde_json::{Value, json};

use crate::report::prose;
use crate::scenario::examples;
use crate::scenario::node::Node;
use crate::scenario::source::Source;

pub fn topics() -> Vec<Value> {
    let topic = |(title, lessons): &(&str, &[(&str, &str)])| json!({ "title": title, "lessons": lessons.iter().map(lesson).collect::<Vec<_>>() });
    examples::TOPICS.iter().map(topic).collect()
}

fn lesson(&(name, text): &(&str, &str)) -> Value {
    let root = Node::parse_toml(&Source::new(name, text)).ok();
    let description = root.as_ref().and_then(|root| root.get("description")?.as_text());
    let question = prose::paragraphs(description.unwrap_or_default()).into_iter().next().unwrap_or_default();
    json!({ "name": name, "title": examples::title(text), "question": question.replace('`', "") })
}
