//! The program, as it is run.

use crate::Folder;
use crate::ldtk::{level, project};
use std::path::Path;
use std::process::Command;

/// Its exit status, its output and its errors.
fn run(file: &Path, arguments: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_graze2d-maps"));
    let output = command.arg(file).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn it_answers_for_each_point_as_typed_or_fails_with_the_cause() {
    let folder = Folder::new();
    let game = folder.save("Game.LDTK", &project("Free", &[level("A", [-100, 0], 0)]).to_string());
    let answers = "-76.50,8 solid\n24,8e0 empty\n".to_owned();
    assert_eq!(run(&game, "--at -76.50,8 --at 24,8e0"), (Some(0), answers, String::new()));

    let short = folder.save(
        "short.tmx",
        "<map version='1.10' orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>\
         <layer width='2' height='1'><data encoding='csv'>0</data></layer></map>",
    );
    for (file, arguments, status, cause) in [
        (&game, "--at 1;2", 2, "1;2"),
        (&game, "--at nan,2", 2, "nan,2"),
        (&game, "--level", 2, "--level"),
        (&game, "--at 0,0 --level B", 1, "\"B\""),
        (&game, "--at 0,0 --full Walls", 1, "--full"),
        (&game, "--at 0,0 --value dirt", 1, "\"dirt\""),
        (&game, "--at 0,0 --class door", 1, "--class"),
        (&short, "--at 0,0 --level A", 1, "--level"),
        (&short, "--at 0,0", 1, "too short"),
        (&short.with_extension("tmj"), "--at 0,0", 1, ".tmx"),
        (&short.with_file_name("gone.tmx"), "--at 0,0", 1, "gone.tmx"),
    ] {
        let (code, output, errors) = run(file, arguments);
        assert_eq!((code, &*output), (Some(status), ""), "{arguments}");
        assert!(errors.contains(cause) && !errors.contains("panicked"), "{errors}");
    }
}
