//! Runs one kernel of a SPIR-V module on PoCL, in a process of its own, since either of them may crash or hang.

// Setting an argument and starting a kernel are unsafe in every binding: nothing checks that the kernel stays within
// its buffers. Here only the child process is at risk.
#![allow(unsafe_code)]

use std::io;
use std::path::Path;
use std::process::Command;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use serde::{Deserialize, Serialize};

const TIME_LIMIT: &str = "120s";

/// The files through which the two processes talk.
const MODULE: &str = "module.spv";
const JOB: &str = "job.json";
const ANSWER: &str = "answer.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) kernel: String,
    pub(crate) dimensions: u32,
    pub(crate) global_size: [usize; 3],
    pub(crate) local_size: [usize; 3],
    pub(crate) global_offset: [usize; 3],
    pub(crate) args: Vec<Argument>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Argument {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
    Local(usize),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    /// Each buffer as the kernel left it.
    Buffers(Vec<Vec<u8>>),
    /// PoCL cannot build the module, or does not take the launch.
    Refused(String),
    Crashed(String),
}

/// Also gives what the kernel printed.
pub(crate) fn run(module: &[u8], job: &Job) -> io::Result<(Answer, String)> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(MODULE), module)?;
    std::fs::write(folder.path().join(JOB), serde_json::to_vec(job)?)?;
    let mut command = Command::new("timeout");
    command.arg(TIME_LIMIT).arg(std::env::current_exe()?).arg("--on-pocl").arg(folder.path());
    // One thread, and one build for every size of group.
    let output = command.env("POCL_DEVICES", "basic").env("POCL_WORK_GROUP_SPECIALIZATION", "0").output()?;
    let Ok(answer) = std::fs::read(folder.path().join(ANSWER)) else {
        return Err(io::Error::other(format!("PoCL did not start: {}", String::from_utf8_lossy(&output.stderr))));
    };
    Ok((serde_json::from_slice(&answer)?, String::from_utf8_lossy(&output.stdout).into()))
}

/// The child's side. Before each step it leaves the answer that holds if it does not survive that step.
pub(crate) fn serve(folder: &Path) -> io::Result<()> {
    let module = std::fs::read(folder.join(MODULE))?;
    let job: Job = serde_json::from_slice(&std::fs::read(folder.join(JOB))?)?;
    let leave = |answer: Answer| std::fs::write(folder.join(ANSWER), serde_json::to_vec(&answer)?);
    let devices = get_all_devices(CL_DEVICE_TYPE_CPU).map_err(io::Error::other)?;
    let device = *devices.first().ok_or(io::Error::other("it has no device"))?;
    let context = Context::from_device(&Device::new(device)).map_err(io::Error::other)?;

    leave(Answer::Refused("PoCL crashes while it builds the module".into()))?;
    let Ok(program) = Program::create_and_build_from_il(&context, &module, "") else {
        return leave(Answer::Refused("PoCL cannot build the module".into()));
    };
    leave(Answer::Crashed("PoCL crashes, or runs out of time, on the kernel".into()))?;
    leave(match launch(&context, &program, job) {
        Ok(buffers) => Answer::Buffers(buffers),
        Err(error) => Answer::Refused(format!("PoCL does not take the launch: {error}")),
    })
}

fn launch(context: &Context, program: &Program, job: Job) -> Result<Vec<Vec<u8>>, ClError> {
    let queue = CommandQueue::create_default(context, 0)?;
    let kernel = Kernel::create(program, &job.kernel)?;
    let mut buffers = Vec::new();
    for (index, argument) in (0..).zip(job.args) {
        // SAFETY: each pointer comes with the length of its vector, which OpenCL copies before it returns.
        unsafe {
            match argument {
                Argument::Buffer(mut bytes) => {
                    let buffer =
                        Buffer::<u8>::create(context, CL_MEM_COPY_HOST_PTR, bytes.len(), bytes.as_mut_ptr().cast())?;
                    kernel.set_arg(index, &buffer)?;
                    buffers.push((buffer, bytes));
                }
                Argument::Value(bytes) => set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())?,
                Argument::Local(bytes) => kernel.set_arg_local_buffer(index, bytes)?,
            }
        }
    }
    let [offset, global, local] = [&job.global_offset, &job.global_size, &job.local_size].map(|sizes| sizes.as_ptr());
    // SAFETY: each array has all three dimensions, and each read waits, and fills the vector that its buffer came from.
    unsafe {
        queue.enqueue_nd_range_kernel(kernel.get(), job.dimensions, offset, global, local, &[])?.wait()?;
        for (buffer, bytes) in &mut buffers {
            queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[])?;
        }
    }
    Ok(buffers.into_iter().map(|(_, bytes)| bytes).collect())
}
