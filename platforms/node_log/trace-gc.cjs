// Node loads this before a user's program, so that V8 logs its collections.
require("v8").setFlagsFromString("--trace-gc");
