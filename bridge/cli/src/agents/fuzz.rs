use tabwire_fuzz::fuzz;

use super::{
    entry::{Format, Launcher},
    json::{Json, Shape},
    toml::Toml,
};

/// A config is refused, or else comes back valid and with the user's own server, after each edit.
fn check(format: &dyn Format, text: &str) {
    let launcher = Launcher { program: r#"C:\my "é" 'apps'\tabwire"#.into(), home: Some("/a#b".into()) };
    let Ok(added) = format.add(text, &launcher) else { return };
    assert_eq!(format.program(&added).expect(&added).as_ref(), Some(&launcher.program));
    assert_eq!(format.add(&added, &launcher).unwrap(), added);
    for edited in [format.remove(text).unwrap(), format.remove(&added).unwrap()] {
        assert_eq!(format.program(&edited).expect(&edited), None);
    }
    assert_eq!(added.matches("mine").count(), text.matches("mine").count(), "{added}");
}

#[test]
fn json_configs() {
    let samples = [
        "",
        "{\r\n\t// note\r\n\t\"servers\": {\r\n\t\t\"mine\": { \"command\": \"x\" }, /* é */\r\n\t},\r\n}\r\n",
        r#"{"servers":{"tabwire":{"command":"old","args":[],"env":null}, "mine":{}},"n":[1]}"#,
        "{ \"servers\": { \"mine\": {} // a\n, \"tabwire\": { // b\n } // c\n } }",
    ];
    let tokens = r#"{|}|[|]|,|:|//|/*|*/|/**/|null|"tabwire":{},|"servers":{},|"a":{|tabwire|servers|\u0061"#;
    for shape in [Shape::Typed, Shape::OpenCode] {
        let format = Json { section: "servers", shape };
        fuzz(&samples, tokens, |text| check(&format, text));
    }
}

#[test]
fn toml_configs() {
    let samples = [
        "",
        "model = 'é' # note\r\n\r\n[mcp_servers.mine]\r\ncommand = \"\"\"x\r\ny\"\"\"\r\n",
        "[mcp_servers.mine]\na = 1\n\n# off = 1\n[mcp_servers.tabwire]\ncommand = 'old'\n[mcp_servers.tabwire.env]\nA = 'b'\n[z]",
        "mcp_servers = { mine = {}, tabwire = { args = [] } }\n",
        "a = '''\n# off\n'''\nmcp_servers.mine.command = 'x'\n# off\n[mcp_servers.tabwire]",
    ];
    let tokens = "[|]|{|}|=|.|,|#|'''|a|a = |a.|tabwire|mcp_servers|env|command|# off\n|[mcp_servers]\n|[[a]]\n";
    fuzz(&samples, tokens, |text| check(&Toml, text));
}
