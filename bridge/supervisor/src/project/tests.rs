use std::fs;

use tabwire_fuzz::fuzz;

use super::*;

/// Detects the folder of the first file.
fn detect(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Project, String> {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
    let prefix = format!("{}{}", root.path().display(), std::path::MAIN_SEPARATOR);
    Project::detect(root.path().join(files[0].0).parent().unwrap(), root.path())
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

fn command(project: &Project, name: Option<&str>) -> String {
    project.script(name).unwrap().command.join(" ")
}

const PACKAGE: &str = r#"{"scripts": {"//": "a note", "--help": "x", "odd": 1, "dev": "vite"}}"#;

#[test]
fn the_first_kind_wins_and_the_others_keep_their_scripts() {
    let files = [("go.mod", ""), ("package.json", PACKAGE), ("requirements.txt", ""), ("Cargo.toml", "")];
    for (skipped, kind) in ["go", "node", "python", "rust"].into_iter().enumerate() {
        assert_eq!(detect(&files[skipped..]).unwrap().kind, Some(kind));
    }
    let all = detect(&files).unwrap();
    assert_eq!(command(&all, None), "go run .");
    assert_eq!(command(&all, Some("node:dev")), "npm run dev");
    assert_eq!(command(&all, Some("rust:test")), "cargo test");
    assert_eq!(detect(&[("README", "")]).unwrap().kind, None);
}

#[test]
fn go_programs_under_cmd_are_scripts() {
    let project = detect(&[("go.mod", ""), ("cmd/api/main.go", "")]).unwrap();
    assert_eq!(command(&project, Some("run:api")), "go run ./cmd/api");
    assert!(project.script(Some("run")).is_none());
}

#[test]
fn a_workspace_package_uses_the_manager_of_its_root() {
    let manager = |file, content| command(&detect(&[("web/package.json", PACKAGE), (file, content)]).unwrap(), None);
    assert_eq!(manager("pnpm-lock.yaml", ""), "pnpm run dev");
    assert_eq!(manager("web/bun.lock", ""), "bun run dev");
    assert_eq!(manager("package.json", r#"{"packageManager": "yarn@4.1.0"}"#), "yarn run dev");
    assert_eq!(manager("package.json", r#"{"packageManager": "other@1"}"#), "npm run dev");
    assert_eq!(detect(&[("package.json", PACKAGE)]).unwrap().scripts.len(), 1);
}

#[test]
fn python_scripts_run_in_the_project_s_environment() {
    let files = [("pyproject.toml", "[project.scripts]\nserve = 'app:main'"), ("manage.py", ""), ("uv.lock", "")];
    let project = detect(&files).unwrap();
    assert_eq!(command(&project, None), "uv run python manage.py runserver");
    assert_eq!(command(&project, Some("serve")), "uv run serve");
    let project = detect(&[("manage.py", ""), (".venv/bin/python", ""), (".venv/Scripts/python", "")]).unwrap();
    assert!(project.script(None).unwrap().command[0].contains(".venv"));
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let files = [
        ("package.json", "{\n\"scripts\": {\"dév\": \"vite\"}\n}\n"),
        ("pyproject.toml", "# note\n[project.scripts]\n\"dév\" = 'app:main'\n"),
        ("tabwire.kdl", "// note\nScript \"dév\" \"vite\" CWD=\"web\"\n"),
    ];
    for (name, text) in files {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(detect(&[(name, bytes)]).unwrap().scripts[0].name, "dév", "{name}");
        }
    }
}

#[test]
fn damaged_manifests_are_reported_with_their_line() {
    assert!(detect(&[("package.json", "{\n\"a\": 1,\n}")]).unwrap_err().starts_with("package.json:3: trailing comma"));
    assert!(
        detect(&[("pyproject.toml", "\n[project")]).unwrap_err().starts_with("pyproject.toml:2: this is not valid")
    );
    assert!(detect(&[("package.json", " ".repeat(2 << 20))]).unwrap_err().contains("over the limit of 1024 KB"));
}

#[test]
fn both_versions_of_kdl_mean_the_same() {
    let v1 = r##"
        script "dev" r#"echo "hi""# cwd="web" pty=true { env PORT=3000 MODE="a b"; label "ui" "main"; }
        proxy "api" "http://localhost:8000" port=12345"##;
    let v2 = r##"version 1
        script dev #"echo "hi""# label=ui label=main {
            cwd web
            pty #true
            env PORT="3000" MODE="a b"
        }
        /-script old "gone"
        proxy api "http://localhost:8000" { port 12345 }"##;
    for text in [v1, v2] {
        let project = detect(&[("tabwire.kdl", text), ("package.json", PACKAGE)]).unwrap();
        let [script] = &project.scripts[..] else { panic!("{project:?}") };
        assert_eq!(
            (&*script.text, script.pty, &script.labels),
            ("echo \"hi\"", true, &vec!["ui".into(), "main".into()])
        );
        assert!(script.directory.ends_with("web"));
        assert_eq!((&*script.environment["PORT"], &*script.environment["MODE"]), ("3000", "a b"));
        let target = "http://localhost:8000".into();
        assert_eq!(project.proxies, [NamedProxy { name: "api".into(), target, port: Some(12345) }]);
    }
}

#[test]
fn a_folder_s_own_script_beats_a_config_above_it() {
    let config = "script \"dev\" \"all\"\nscript \"db\" \"postgres\"";
    let project = detect(&[("web/package.json", PACKAGE), ("tabwire.kdl", config)]).unwrap();
    assert_eq!(command(&project, None), "npm run dev");
    assert_eq!(project.script(Some("db")).unwrap().text, "postgres");
}

#[test]
fn config_mistakes_name_their_line() {
    let mistakes = [
        (r#"scrpt "a" "b""#, "\"scrpt\" is unknown"),
        (r#"script "a""#, "expected a name and one value"),
        (r#"script "a" "npm" "run""#, "expected a name and one value"),
        (r#"script "ok" "b""#, "\"ok\" is defined twice"),
        (r#"script "a" "b" dir="x""#, "a script has no \"dir\""),
        (r#"script "a" "b" pty="yes""#, "pty is #true or #false"),
        (r#"script "a" "b" { env "PORT"; }"#, "write variables as"),
        (r#"script "a" "b" { cwd; }"#, "\"cwd\" needs a value"),
        (r#"proxy "a" "localhost:3000""#, "\"localhost:3000\" is not an http"),
        (r#"proxy "a" "http://localhost" port=70000"#, "port is a number"),
        ("version 2", "this Tabwire reads version 1"),
        (r#"script "a" "b"#, "a double quote is not closed"),
        ("script \"a\" \"b\nscript \"c\" \"d\"", "a double quote is not closed"),
        (r#"script "a" "b" {"#, "this { is not closed"),
        (r#"script "a" ./serve"#, "this is not valid KDL"),
        ("}", "this is not valid KDL"),
    ];
    for switch in ["true", "#true"] {
        for (line, expected) in mistakes {
            let text = format!("// é\r\nscript \"ok\" \"x\" pty={switch}\r\n\r\n{line}\r\n");
            let error = detect(&[("tabwire.kdl", text)]).unwrap_err();
            assert!(error.starts_with(&format!("tabwire.kdl:4: {expected}")), "{line} after {switch}: {error}");
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["a {", "/*", "/-", "a /-{", "a {\n"] {
        for depth in [5, 199, 10_000] {
            assert!(detect(&[("tabwire.kdl", opener.repeat(depth))]).unwrap_err().starts_with("tabwire.kdl:"));
        }
    }
}

#[test]
fn fuzz_configs() {
    let samples = [
        "version 1\n// é\r\nscript \"dev\" \"npm run dev\" pty=#true {\n  env PORT=\"1\"; cwd \"web\"\n}\n",
        "/* a */ proxy \"api\" r#\"http://localhost:8000\"# port=9000\nscript \"a\" \"b\" pty=true",
    ];
    fuzz(&samples, r##"script |proxy |env|"é"|{|}|=|;|#|#"|"""|(|)|(a)|/-|/*|*/|*|//|true|a|\u{d800}|0x"##, |text| {
        if let Err(error) = detect(&[("tabwire.kdl", text)]) {
            let line: usize = error.split(':').nth(1).unwrap().parse().expect(&error);
            assert!(line <= text.lines().count() + 1);
        }
    });
}
