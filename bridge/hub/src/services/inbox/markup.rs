//! Parses an agent's design alternative, and keeps only what draws.
//!
//! Both lists allow rather than forbid: apps run script from attributes and elements of their own (`x-init`, `hx-on`,
//! custom elements), which no list of dangers would know.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use dom_query::{Document, NodeRef};
use tabwire_protocol::wire::panel::PreviewNode;
use url::Url;

const MAX_DEPTH: usize = 100;

const HTML_ELEMENTS: &str = "a abbr address article aside b bdi blockquote br button caption cite code col colgroup dd del \
    details dfn div dl dt em fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr i img input ins kbd \
    label legend li main mark menu meter nav ol optgroup option output p picture pre progress q s samp search section select \
    small span strong sub summary sup table tbody td textarea tfoot th thead time tr u ul var wbr";
const SVG_ELEMENTS: &str = "circle clipPath defs desc ellipse g line linearGradient mask path pattern polygon polyline \
    radialGradient rect stop svg symbol text title tspan use";
const ATTRIBUTES: &str = "alt checked class cols colspan datetime dir disabled for height hidden id label lang loading max \
    min multiple open placeholder readonly role rows rowspan scope selected size span start step style tabindex title type \
    value width clip-path clip-rule cx cy d dominant-baseline dx dy fill fill-opacity fill-rule font-family font-size \
    font-weight gradientTransform gradientUnits mask offset opacity patternUnits points preserveAspectRatio r rx ry \
    stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-opacity \
    stroke-width text-anchor transform viewBox x x1 x2 y y1 y2";

#[derive(Default)]
pub struct Sanitised {
    pub nodes: Vec<PreviewNode>,
    /// The text of its `<style>` elements.
    pub css: String,
    /// Like `<script>` and `onclick`.
    pub left_out: BTreeSet<String>,
}

pub fn sanitise(html: &str) -> Result<Sanitised> {
    // Only inside a template does the parser keep a row or a cell that has no table around it.
    let document = Document::fragment(format!("<template>{html}"));
    let mut sanitised = Sanitised::default();
    for node in document.html_root().children() {
        let contents = node.element_ref().and_then(|element| element.template_contents);
        let inside = contents.and_then(|id| document.tree.get(&id)).map_or_else(|| vec![node], |root| root.children());
        let nodes = sanitised.keep_all(inside, 0)?;
        sanitised.nodes.extend(nodes);
    }
    sanitised.nodes.retain(|node| !matches!(node, PreviewNode::Text(text) if text.trim().is_empty()));
    Ok(sanitised)
}

impl Sanitised {
    fn keep_all(&mut self, nodes: Vec<NodeRef>, depth: usize) -> Result<Vec<PreviewNode>> {
        ensure!(depth <= MAX_DEPTH, "An alternative's elements nest over {MAX_DEPTH} deep. Simplify it.");
        nodes.iter().filter_map(|node| self.keep(node, depth).transpose()).collect()
    }

    fn keep(&mut self, node: &NodeRef, depth: usize) -> Result<Option<PreviewNode>> {
        let Some(name) = node.qual_name_ref().map(|name| name.clone()) else {
            return Ok(node.is_text().then(|| PreviewNode::Text(node.text().to_string())));
        };
        let (tag, svg) = (name.local.to_string(), name.ns.ends_with("/svg"));
        if tag == "style" {
            self.css += &node.text();
            return Ok(None);
        }
        if !is_listed(if svg { SVG_ELEMENTS } else { HTML_ELEMENTS }, &tag) {
            self.left_out.insert(format!("<{tag}>"));
            return Ok(None);
        }
        let all = node.attrs().into_iter().map(|held| (held.name.local.to_string(), held.value.to_string()));
        let (attributes, refused): (Vec<_>, Vec<_>) = all.partition(|(name, value)| is_inert(&tag, name, value));
        self.left_out.extend(refused.into_iter().map(|(name, _)| name).filter(|name| name != "xmlns"));
        let children = self.keep_all(node.children(), depth + 1)?;
        Ok(Some(PreviewNode::Element { tag, svg, attributes, children }))
    }
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

fn is_inert(tag: &str, name: &str, value: &str) -> bool {
    let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    // A relative URL takes the base's scheme.
    let scheme = || Some(Url::parse("http://base").ok()?.join(value).ok()?.scheme().to_owned());
    match (tag, name) {
        ("a" | "use", "href") => matches!(scheme().as_deref(), Some("http" | "https" | "mailto" | "tel")),
        ("img", "src") => matches!(scheme().as_deref(), Some("http" | "https" | "data")),
        // Stylesheets select on these. A bare word is no code to any library that evaluates them.
        _ if name.starts_with("data-") => is_word(name) && is_word(value),
        _ => is_listed(ATTRIBUTES, name) || (name.starts_with("aria-") && is_word(name)),
    }
}

#[cfg(test)]
mod tests {
    use tabwire_fuzz::fuzz;

    use super::*;

    fn markup(node: &PreviewNode) -> String {
        match node {
            PreviewNode::Text(text) => text.clone(),
            PreviewNode::Element { tag, attributes, children, .. } => {
                let attributes: String = attributes.iter().map(|(name, value)| format!(" {name}={value}")).collect();
                format!("<{tag}{attributes}>{}</>", children.iter().map(markup).collect::<String>())
            }
        }
    }

    #[test]
    fn only_what_draws_is_kept() {
        for (html, kept, left_out) in [
            ("<tr><td class=a>1", "<tr><td class=a>1</></>", ""),
            ("<svg viewbox='0 0 1 1'><path d=M0 /></svg>", "<svg viewBox=0 0 1 1><path d=M0></></>", ""),
            ("<a href=/plans data-state=open aria-label='Go'>", "<a href=/plans data-state=open aria-label=Go></>", ""),
            ("<p>a<script>go()</script><!-- b -->", "<p>a</>", "<script>"),
            ("<img src=x ONERROR=go()>", "<img src=x></>", "onerror"),
            ("<a href=' java&#9;script:go()'>", "<a></>", "href"),
            ("<svg><use xlink:href='data:image/svg+xml,x'/><set to=x /></svg>", "<svg><use></></>", "<set> href"),
            ("<iframe srcdoc=x></iframe><my-chart></my-chart>", "", "<iframe> <my-chart>"),
            ("<b x-init=go data-on-load='go()'>", "<b></>", "data-on-load x-init"),
            ("<form action=x><button formaction=y name=z>", "<form><button></></>", "action formaction name"),
            ("</template><script>go()</script><i>", "<i></>", "<script>"),
        ] {
            let sanitised = sanitise(html).unwrap();
            assert_eq!(sanitised.nodes.iter().map(markup).collect::<String>(), kept, "{html}");
            assert_eq!(Vec::from_iter(sanitised.left_out).join(" "), left_out, "{html}");
        }
    }

    #[test]
    fn styles_alone_leave_no_nodes() {
        let sanitised = sanitise("\n<style>a > b { color: red }</style>\n").unwrap();
        assert_eq!((sanitised.nodes.len(), sanitised.css.as_str()), (0, "a > b { color: red }"));
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(sanitise(&"<div>".repeat(2000)).is_err_and(|error| error.to_string().contains("nest")));
    }

    fn assert_inert(nodes: &[PreviewNode]) {
        for node in nodes {
            let PreviewNode::Element { tag, attributes, children, .. } = node else { continue };
            assert!(!matches!(&**tag, "script" | "iframe" | "template" | "foreignObject" | "math"), "{tag}");
            for (name, value) in attributes {
                let url = value.trim_start_matches(|it| it <= ' ').replace(['\t', '\r', '\n'], "").to_lowercase();
                assert!(
                    !(name.starts_with("on") || name == "href" && url.starts_with("javascript:")),
                    "{name}={value}"
                );
            }
            assert_inert(children);
        }
    }

    #[test]
    fn fuzz_markup() {
        let samples = [
            "<tr><td class=a onclick=go()><a href='javascript:go()'>é</a><style>a{}</style><script>go()</script>",
            "<svg><title><img src=x onerror=go()></title><use xlink:href=#a /><foreignObject><iframe>",
        ];
        let tokens =
            "<|>|<b>|</b>|<p>|<div>|<a>|<table>|<svg>|<math>|<template>|</template>|<select>|<noscript>|<!--|&#9;|=";
        fuzz(&samples, tokens, |html| match sanitise(html) {
            Ok(sanitised) => assert_inert(&sanitised.nodes),
            Err(error) => assert!(error.to_string().contains("Simplify it")),
        });
    }
}
