//! Opens a Tiled or LDtk map with a character to walk through it, or says which points are solid.

#[path = "../../common/mod.rs"]
mod common;
mod walk;

use graze2d::{Point, Space, Surface};
use graze2d_maps::{ldtk, tmx};
use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "usage: graze2d-maps FILE [--layer NAME]... [--class NAME]... [--value NAME]... \
                     [--full LAYER]... [--level NAME] [--at X,Y]...";

#[derive(Default)]
struct Options {
    file: PathBuf,
    layers: Vec<String>,
    classes: Vec<String>,
    values: Vec<String>,
    full: Vec<String>,
    level: Option<String>,
    /// Each point, and how it was typed.
    points: Vec<(Point, String)>,
}

fn options() -> Result<Options, String> {
    let (mut options, mut files) = (Options::default(), Vec::new());
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let flag = argument.to_string_lossy();
        let mut value = || match arguments.next() {
            Some(value) => Ok(value.to_string_lossy().into_owned()),
            None => Err(format!("{flag} needs a value")),
        };
        match &*flag {
            "--layer" => options.layers.push(value()?),
            "--class" => options.classes.push(value()?),
            "--value" => options.values.push(value()?),
            "--full" => options.full.push(value()?),
            "--level" if options.level.is_some() => return Err("--level is given twice".into()),
            "--level" => options.level = Some(value()?),
            "--at" => {
                let typed = value()?;
                let at =
                    coordinates(&typed).ok_or(format!("--at {typed} is not two numbers, X,Y"))?;
                options.points.push((at, typed));
            }
            _ if flag.starts_with("--") => return Err(format!("there is no option {flag}")),
            _ => files.push(PathBuf::from(argument)),
        }
    }
    [options.file] = files.try_into().map_err(|_| "give one map")?;
    Ok(options)
}

fn coordinates(typed: &str) -> Option<Point> {
    let (x, y) = typed.split_once(',')?;
    Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|at| at.is_finite())
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let Options { file, layers, classes, values, full, level, .. } = options;
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("tmx") if level.is_some() || !values.is_empty() => {
            Err("--level and --value are for LDtk projects".into())
        }
        Some("tmx") => {
            // The loader catches the parser's panic on a short layer, and gives a better message.
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                if !panic.location().is_some_and(|at| at.file().ends_with("finite.rs")) {
                    report(panic)
                }
            }));
            let solid = tmx::Solid { layers: layers.clone(), classes: classes.clone() };
            show(options, tmx::load_only(file, full, &solid)?, |label| match &*label.class {
                "ledge" => Surface::OneWay,
                _ => Surface::Solid,
            })
        }
        Some("ldtk") if !(full.is_empty() && classes.is_empty()) => {
            Err("--full and --class are for Tiled maps".into())
        }
        Some("ldtk") => {
            let solid = ldtk::Solid { layers: layers.clone(), values: values.clone() };
            show(options, ldtk::load_only(file, level.as_deref(), &solid)?, |_| Surface::Solid)
        }
        Some("tmj" | "json") => Err("a JSON map does not load: in Tiled, use File > Export As to \
                                     make a .tmx, and in LDtk, give the project's .ldtk"
            .into()),
        _ => Err("only a Tiled map saved as .tmx, or an LDtk project saved as .ldtk, loads".into()),
    }
}

fn show<T: 'static>(
    options: &Options,
    level: Space<T>,
    surface: fn(&T) -> Surface,
) -> Result<(), Box<dyn Error>> {
    if options.points.is_empty() {
        if level.is_empty() {
            return Err("nothing in it collides: draw collision shapes, name a Tiled layer with \
                        --full, or add an IntGrid layer in LDtk"
                .into());
        }
        let opened = common::open("graze2d maps", walk::WINDOW, walk::play(level, surface));
        return if opened {
            Ok(())
        } else {
            Err("use --at to ask about it without a window".into())
        };
    }
    let mut output = std::io::stdout().lock();
    for (at, typed) in &options.points {
        let is_solid = level.intersecting(at, 1).next().is_some();
        writeln!(output, "{typed} {}", if is_solid { "solid" } else { "empty" })?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let options = match options() {
        Ok(options) => options,
        Err(error) => {
            eprintln!("{error}\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    match run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}: {error}", options.file.display());
            ExitCode::FAILURE
        }
    }
}
