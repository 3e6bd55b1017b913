//! How messages are read: by the library, the command line and the hook. No other program is needed.

mod language {
    mod accuracy;
    mod cache;
    mod commands;
    mod hook;
    mod manual;
    mod properties;
    mod sandbox;
    mod wordings;
}
