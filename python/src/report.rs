//! A report, with its values as Python's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egtlab::Value;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::work::raised;

struct Converter<'py> {
    /// Makes a `Fraction` of a rational's text.
    exact: Bound<'py, PyAny>,
    /// Makes a vector of a list and its names.
    vector: Bound<'py, PyAny>,
    /// For each path at which there are vectors.
    names: HashMap<String, Bound<'py, PyTuple>>,
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    let items = if let Value::List(items) = list { &items[..] } else { &[] };
    items.iter().filter_map(|item| if let Value::Text(text) = item { Some(text.as_str()) } else { None })
}

impl<'py> Converter<'py> {
    /// Takes from the report's `labels` the names of the vectors under `key`.
    fn read_labels(&mut self, labels: Option<Value>, key: &str) -> PyResult<()> {
        let Some(Value::List(groups)) = labels else { return Ok(()) };
        for group in &groups {
            let Value::Table(entries) = group else { continue };
            let [(_, names), (_, paths), ..] = &entries[..] else { continue };
            let names = PyTuple::new(self.exact.py(), texts(names).collect::<Vec<_>>())?;
            self.names.extend(
                texts(paths)
                    .filter(|path| path.starts_with(key))
                    .map(|path| (path.to_owned(), names.clone())),
            );
        }
        Ok(())
    }

    fn convert(&self, value: Value, path: &mut String) -> PyResult<Bound<'py, PyAny>> {
        let (py, length) = (self.exact.py(), path.len());
        match value {
            Value::Bool(flag) => flag.into_bound_py_any(py),
            Value::Integer(integer) => integer.into_bound_py_any(py),
            Value::Exact(rational) => self.exact.call1((rational.to_string(),)),
            Value::Float(float) => float.into_bound_py_any(py),
            Value::Text(text) => text.into_bound_py_any(py),
            Value::List(items) => {
                path.push_str("[]");
                let items =
                    items.into_iter().map(|item| self.convert(item, path)).collect::<PyResult<Vec<_>>>()?;
                path.truncate(length);
                match self.names.get(path).filter(|names| names.len() == items.len()) {
                    Some(names) => self.vector.call1((items, names)),
                    None => items.into_bound_py_any(py),
                }
            }
            Value::Table(entries) => {
                let table = PyDict::new(py);
                for (key, item) in entries {
                    path.extend([".", &key]);
                    table.set_item(key, self.convert(item, path)?)?;
                    path.truncate(length);
                }
                Ok(table.into_any())
            }
            _ => Ok(py.None().into_bound(py)),
        }
    }
}

#[pyclass(frozen)]
pub struct Report(pub egtlab::Report);

#[pymethods]
impl Report {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| egtlab::Report::open(path)).map(Self).map_err(raised)
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys()
    }

    fn get<'py>(
        &self,
        key: &str,
        exact: Bound<'py, PyAny>,
        vector: Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut converter = Converter { exact, vector, names: HashMap::new() };
        let value = self.0.get(key).unwrap_or(Value::Null);
        if matches!(value, Value::Table(_)) {
            converter.read_labels(self.0.get("labels"), key)?;
        }
        converter.convert(value, &mut key.to_owned())
    }

    /// Its numbers are floats, and none of its lists has names.
    fn chart_data<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let data = py.detach(|| self.0.chart_data(name)).unwrap_or(Value::Null);
        let none = py.None().into_bound(py);
        Converter { exact: none.clone(), vector: none, names: HashMap::new() }
            .convert(data, &mut String::new())
    }

    fn summary(&self) -> String {
        self.0.summary()
    }

    fn expectations_hold(&self) -> bool {
        self.0.expectations_hold()
    }

    fn chart_names(&self) -> Vec<&str> {
        self.0.chart_names()
    }

    fn chart_svg(&self, py: Python<'_>, name: &str) -> Option<String> {
        py.detach(|| self.0.chart_svg(name))
    }

    fn folder(&self) -> Option<&Path> {
        self.0.folder()
    }

    fn file_names(&self) -> Vec<String> {
        self.0.file_names().to_vec()
    }

    /// Without the GIL, since the file may have to be drawn.
    fn file(&self, py: Python<'_>, name: &str) -> Option<Vec<u8>> {
        py.detach(|| self.0.file(name))
    }
}
