//! `fewest-bindgen MODULE.wasm FOLDER NAME` writes a module with its JavaScript and its types.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [module, folder, name] = &arguments[..] else { return Err("give a module, a folder and a name".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true);
    // The package finds the module itself, since Node cannot fetch a file.
    bindgen.omit_default_module_path(true).remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
