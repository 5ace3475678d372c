/* Follows every board's map, and names its regions for src/lib.rs and `trainer device`. */
_model_start = ORIGIN(MODEL);
_model_end = ORIGIN(MODEL) + LENGTH(MODEL);
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_statics_start = ORIGIN(RAM);
/* The request buffer and the workspace take all the RAM that the statics leave. */
_buffers_end = ORIGIN(RAM) + LENGTH(RAM);
