//! The `ralphloop` program.

fn main() -> std::process::ExitCode {
    ralphloop::main()
}

/// Every message starts this program, and each shared library that it loads adds a tenth to that cost.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[expect(unsafe_code, reason = "linking by name is unsafe")]
mod fewer_libraries {
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    unsafe extern "C" {}

    /// The one function that our dependencies need from the system's libm.
    #[unsafe(no_mangle)]
    extern "C" fn pow(base: f64, exponent: f64) -> f64 {
        libm::pow(base, exponent)
    }
}
