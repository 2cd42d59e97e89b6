//! Checks that cost grows with the input and no faster.

use anyhow::Result;

use crate::process::{cost, kernelscope};

const LINES: [usize; 2] = [10_000, 100_000];

/// A name, and the source with about so many lines.
type Shape = (&'static str, fn(usize) -> String);

const SHAPES: [Shape; 9] = [
    ("one long block", |lines| {
        kernel("", &each(lines, |i| format!("x = x * {} + p[{}]; p[x & 1023] = x;", 2 * i + 3, i % 97)))
    }),
    ("many blocks", |lines| {
        kernel("", &each(lines, |i| format!("if (x & {}) {{ p[{}] = x; x += p[x & 63]; }}", 1 << (i % 20), i % 97)))
    }),
    ("nested loops", |lines| {
        let nest = |i| {
            each(9, |depth| format!("for (int i{depth} = 0; i{depth} < n; i{depth}++)"))
                + &format!("x += p[i0 + i8] ^ {i};")
        };
        kernel("", &each(lines / 10, nest))
    }),
    ("a large switch", |lines| {
        kernel(
            "",
            &format!(
                "switch (x) {{\n{}}}",
                each(lines, |i| format!("case {}: x = p[{}] + {i}; break;", 3 * i, i % 97))
            ),
        )
    }),
    ("many functions", |lines| {
        each(lines / 4, |i| {
            format!("kernel void k{i}(global uint *p) {{\n  uint x = get_global_id(0);\n  p[x] = p[x + {i}] * 3;\n}}")
        })
    }),
    ("many live values", |lines| {
        // Any more would not fit in AMDGPU's scratch memory.
        let count = lines / 4;
        let loads = each(count, |i| format!("uint v{i} = p[x + {i}];"));
        let uses = each(lines - count, |i| format!("x = x * 3 + v{};", i % count));
        kernel("", &format!("{loads}barrier(CLK_GLOBAL_MEM_FENCE);\n{uses}"))
    }),
    ("a large initialiser", |lines| {
        kernel(
            &format!(
                "constant uint table[] = {{\n{}}};",
                each(lines, |i| format!("{i}, {}, {}, 7,", i * i % 1009, i ^ 255))
            ),
            "x = table[x];",
        )
    }),
    ("heavy macros", |lines| {
        let macros = "#define MIX(a, b) ((a) ^ (b) >> 3)\n#define TWICE(f, a, b) f(f(a, b), b)\n#define STEP(i) x = TWICE(MIX, x + i, n + i##u);";
        kernel(macros, &each(lines, |i| format!("STEP({i})")))
    }),
    ("a chain of inlining", |lines| {
        let chain =
            each(lines, |i| format!("static uint f{}(uint x) {{ return f{i}(x * {} + 1); }}", i + 1, 2 * i + 3));
        kernel(&format!("static uint f0(uint x) {{ return x; }}\n{chain}"), &format!("x = f{lines}(x);"))
    }),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn kernel(before: &str, body: &str) -> String {
    format!("{before}\nkernel void k(global uint *p, int n) {{\nuint x = get_global_id(0);\n{body}\np[0] = x;\n}}\n")
}

pub(crate) fn measure() -> Result<()> {
    println!("\nFrom {} to {} lines: how many times the time and memory grow, and the larger time", LINES[0], LINES[1]);
    let folder = std::env::current_exe()?.with_file_name("scaling");
    std::fs::create_dir_all(&folder)?;
    for (name, source) in SHAPES {
        let paths =
            LINES.map(|lines| folder.join(format!("{}-{lines}.cl", name.replace(' ', "-"))).display().to_string());
        paths.iter().zip(LINES).try_for_each(|(path, lines)| std::fs::write(path, source(lines)))?;
        print!("  {name:20}");
        for target in ["hsail", "amdgpu", "spirv", "dxil"] {
            let measured = |path: &str| {
                cost(
                    &[crate::process::words("timeout 20"), kernelscope(&format!("compile --target {target}"), path)?]
                        .concat(),
                )
            };
            match measured(&paths[0])?
                .map(|small| measured(&paths[1]).map(|large| large.map(|large| (small, large))))
                .transpose()?
                .flatten()
            {
                Some((small, large)) => {
                    let (time, memory) = (large.milliseconds / small.milliseconds, large.kilobytes / small.kilobytes);
                    print!("  {target} {time:4.1} {memory:4.1} {:4.1} s", large.milliseconds / 1000.0);
                }
                None => print!("  {target} refused or 20 s+"),
            }
        }
        println!();
    }
    Ok(())
}
