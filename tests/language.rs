//! How messages are read: by the library, the command line and the hook. No other program is needed.

mod language {
    mod accuracy;
    mod cache;
    mod commands;
    mod conditions;
    mod hook;
    mod manual;
    mod overlays;
    mod phrases;
    mod prompts;
    mod properties;
    mod quantities;
    mod replies;
    mod sandbox;
    mod slash_commands;
    mod wordings;
}
