use tabwire_fuzz::fuzz;

use super::{
    scan::{scan, style_blocks},
    selectors::may_become,
    sheet::rules_among,
};

#[test]
fn rules_lie_inside_their_text() {
    let samples = [
        "@import url(a.css);\r\n// a\n.a_b, A > :is(b, c) {\n  top: 0; /* } */\n  &__t:hover, & + & { content: \";}\" }\n}",
        "<p>é</p>\n<STYLE lang=scss>@use 'b';\n@media print { ._a_1x2yz_1[data-v-1] :global(b) { --A: {} } }</style>",
    ];
    let tokens = "{|}|(|)|[|]|;|,|&|&&|a{|a{}|&,&{|/*|*/|//|url(|@import |:deep(|._a|<style>|</style>|\u{c}";
    fuzz(&samples, tokens, |text| {
        let lines = text.matches('\n').count() as u32;
        for sheet in style_blocks(text).take(2).chain([text.to_owned()]) {
            for rule in rules_among(scan(&sheet)) {
                assert!(rule.line <= lines && rule.column as usize <= text.len(), "{rule:?}");
                assert!(rule.declarations.iter().all(|(_, line)| (rule.line..=lines).contains(line)), "{rule:?}");
                assert!(rule.selector.len() < 16_000 && may_become(&rule.selector, &rule.selector));
            }
        }
    });
}
