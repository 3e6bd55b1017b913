//! One headless turn of the client.
