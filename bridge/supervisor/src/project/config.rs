//! `tabwire.kdl`, in KDL v1 or v2.

use std::path::{Path, PathBuf};

use kdl::{KdlDocument, KdlEntry, KdlError, KdlNode, KdlValue};

use super::{
    files::{ProjectError, line_at, read_text, up_to_root},
    script::Script,
};

const FILE_BYTES: u64 = 64 << 10;
/// The parser recurses into each of these, so their number bounds its stack.
const OPENERS: [&str; 3] = ["{", "/*", "/-"];
const MAX_OPENERS: usize = 200;
const MAX_DEPTH: usize = 5;
const PARSER_STACK_BYTES: usize = 64 << 20;

const SCRIPT_FORM: &str = r#"script "dev" "npm run dev""#;
const PROXY_FORM: &str = r#"proxy "api" "http://localhost:8000""#;

#[derive(Debug, Default)]
pub struct Config {
    pub folder: PathBuf,
    pub scripts: Vec<Script>,
    pub proxies: Vec<NamedProxy>,
}

#[derive(Debug, PartialEq)]
pub struct NamedProxy {
    pub name: String,
    pub target: String,
    pub port: Option<u16>,
}

struct Mistake {
    offset: usize,
    problem: String,
}

type Checked<T> = Result<T, Mistake>;

impl Config {
    /// The nearest `tabwire.kdl`, from `folder` up to `root`.
    pub fn find(folder: &Path, root: &Path) -> Result<Option<Self>, ProjectError> {
        for above in up_to_root(folder, root) {
            let file = above.join("tabwire.kdl");
            let Some(text) = read_text(&file, FILE_BYTES)? else { continue };
            let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
            let read =
                std::thread::scope(|scope| parser.spawn_scoped(scope, || Self::read(&text, above)).ok()?.join().ok());
            return match read {
                Some(Ok(config)) => Ok(Some(config)),
                Some(Err(Mistake { offset, problem })) => {
                    Err(ProjectError::new(&file, Some(line_at(&text, offset)), problem))
                }
                None => Err(ProjectError::new(&file, None, "could not be read as KDL")),
            };
        }
        Ok(None)
    }

    fn read(text: &str, folder: &Path) -> Checked<Self> {
        let mut config = Self { folder: folder.into(), ..Self::default() };
        for node in parse(text)?.nodes() {
            let repeated = |name: &str| at_node(node, format!("{name:?} is defined twice; rename one"));
            match keyword(node).as_str() {
                "script" => {
                    let script = script(node, folder)?;
                    if config.scripts.iter().any(|other| other.name == script.name) {
                        return Err(repeated(&script.name));
                    }
                    config.scripts.push(script);
                }
                "proxy" => {
                    let proxy = proxy(node)?;
                    if config.proxies.iter().any(|other| other.name == proxy.name) {
                        return Err(repeated(&proxy.name));
                    }
                    config.proxies.push(proxy);
                }
                "version" if node.get(0).and_then(KdlValue::as_integer) == Some(1) => {}
                "version" => return Err(at_node(node, "this Tabwire reads version 1 of the file only".into())),
                other => {
                    return Err(at_node(node, format!("{other:?} is unknown; write {SCRIPT_FORM} or {PROXY_FORM}")));
                }
            }
        }
        Ok(config)
    }
}

fn parse(text: &str) -> Checked<KdlDocument> {
    let mut openers: Vec<_> = OPENERS.iter().flat_map(|opener| text.match_indices(opener)).map(|(at, _)| at).collect();
    openers.sort_unstable();
    if let Some(&offset) = openers.get(MAX_OPENERS) {
        return Err(Mistake { offset, problem: format!("over {MAX_OPENERS} blocks and block comments; remove some") });
    }
    let open_brace = open_brace(text)?;
    let first_mistake = |error: KdlError| {
        let first = error.diagnostics.into_iter().min_by_key(|diagnostic| diagnostic.span.offset());
        let (offset, cause) = first.map_or((0, String::new()), |first| (first.span.offset(), first.to_string()));
        let advice = "put text in double quotes, close each { and write switches as #true or #false";
        Mistake { offset, problem: format!("this is not valid KDL ({}); {advice}", cause.trim_end_matches('.')) }
    };
    let parsed = KdlDocument::parse_v2(text).map_err(first_mistake).or_else(|as_v2| {
        // The version that gets further is the one that the author meant.
        let further = |as_v1: Mistake| {
            if as_v1.offset > as_v2.offset { as_v1 } else { as_v2 }
        };
        KdlDocument::parse_v1(text).map_err(first_mistake).map_err(further)
    });
    // The parser notices these only lines later.
    parsed.map_err(|found| {
        let earlier = [open_quote(text), open_brace]
            .into_iter()
            .flatten()
            .find(|open| line_at(text, open.offset) <= line_at(text, found.offset));
        earlier.unwrap_or(found)
    })
}

/// Refuses deep nesting, since the parser's time doubles with each level.
fn open_brace(text: &str) -> Checked<Option<Mistake>> {
    let mut open = Vec::new();
    for (offset, brace) in text.match_indices(['{', '}']) {
        match brace {
            "}" => drop(open.pop()),
            _ if open.len() < MAX_DEPTH => open.push(offset),
            _ => return Err(Mistake { offset, problem: format!("braces nest over {MAX_DEPTH} deep; close each {{") }),
        }
    }
    Ok(open.first().map(|&offset| Mistake { offset, problem: "this { is not closed; add a }".into() }))
}

fn open_quote(text: &str) -> Option<Mistake> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let quotes = line.replace(r"\\", "").replace(r#"\""#, "").replace(r#"""""#, "").matches('"').count();
        if quotes % 2 == 1 && !line.trim_start().starts_with("//") {
            return Some(Mistake { offset, problem: "a double quote is not closed on this line".into() });
        }
        offset += line.len();
    }
    None
}

fn script(node: &KdlNode, folder: &Path) -> Checked<Script> {
    let (name, text) = name_and_value(node, SCRIPT_FORM)?;
    let mut script = Script::new(&name, folder, &["sh", "-c", &text]);
    if cfg!(windows) {
        // cmd.exe does not understand the quoting of arguments, so the line reaches it in a variable.
        script = Script::new(&name, folder, &["cmd", "/d", "/c", "%TABWIRE_SCRIPT%"]);
        script.environment.insert("TABWIRE_SCRIPT".into(), text.clone());
    }
    script.text = text;
    for (key, entry) in settings(node)? {
        match (key.as_str(), entry.name()) {
            ("cwd", _) => script.directory = folder.join(text_of(entry)?.replace('\\', "/")),
            ("label", _) => script.labels.push(text_of(entry)?),
            ("pty", _) => {
                script.pty = text_of(entry)?.parse().map_err(|_| at_entry(entry, "pty is #true or #false"))?
            }
            ("env", Some(variable)) if variable.value() != "env" => {
                script.environment.insert(variable.value().into(), text_of(entry)?);
            }
            ("env", _) => return Err(at_entry(entry, r#"write variables as { env PORT="3000"; }"#)),
            _ => return Err(at_entry(entry, format!("a script has no {key:?}; it takes cwd, label, pty and env"))),
        }
    }
    Ok(script)
}

fn proxy(node: &KdlNode) -> Checked<NamedProxy> {
    let (name, target) = name_and_value(node, PROXY_FORM)?;
    if !url::Url::parse(&target).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Err(at_node(node, format!("{target:?} is not an http or https URL; write {PROXY_FORM}")));
    }
    let mut port = None;
    for (key, entry) in settings(node)? {
        if key != "port" {
            return Err(at_entry(entry, format!("a proxy has no {key:?}; it takes port")));
        }
        let number = text_of(entry)?.parse().ok().filter(|&number| number != 0);
        port = Some(number.ok_or_else(|| at_entry(entry, "port is a number from 1 to 65535"))?);
    }
    Ok(NamedProxy { name, target, port })
}

fn name_and_value(node: &KdlNode, form: &str) -> Checked<(String, String)> {
    let arguments = node.entries().iter().filter(|entry| entry.name().is_none());
    match &arguments.map(text_of).collect::<Checked<Vec<_>>>()?[..] {
        [name, value] if !name.is_empty() && !value.trim().is_empty() => Ok((name.clone(), value.clone())),
        _ => Err(at_node(node, format!("expected a name and one value, each in double quotes, as in {form}"))),
    }
}

/// A setting is a property, `cwd="web"`, or a child, `{ cwd "web"; }`.
fn settings(node: &KdlNode) -> Checked<Vec<(String, &KdlEntry)>> {
    let properties = node.entries().iter().filter_map(|entry| Some((entry.name()?.value().to_lowercase(), entry)));
    let mut settings: Vec<_> = properties.collect();
    for child in node.iter_children() {
        if child.entries().is_empty() || child.children().is_some() {
            let advice = r#"needs a value on its own line, as in cwd "web" or env PORT="3000""#;
            return Err(at_node(child, format!("{:?} {advice}", keyword(child))));
        }
        settings.extend(child.entries().iter().map(|entry| (keyword(child), entry)));
    }
    Ok(settings)
}

fn text_of(entry: &KdlEntry) -> Checked<String> {
    match entry.value() {
        KdlValue::String(text) if text.contains(['\u{fffd}', '\0']) => Err(at_entry(entry, "save this file as UTF-8")),
        KdlValue::String(text) => Ok(text.clone()),
        KdlValue::Integer(number) => Ok(number.to_string()),
        KdlValue::Bool(switch) => Ok(switch.to_string()),
        KdlValue::Float(_) | KdlValue::Null => Err(at_entry(entry, "put this value in double quotes")),
    }
}

fn keyword(node: &KdlNode) -> String {
    node.name().value().to_lowercase()
}

fn at_node(node: &KdlNode, problem: String) -> Mistake {
    Mistake { offset: node.name().span().offset(), problem }
}

fn at_entry(entry: &KdlEntry, problem: impl Into<String>) -> Mistake {
    Mistake { offset: entry.span().offset(), problem: problem.into() }
}
