package io.jccl.internal.json;

import java.io.IOException;

/** How the values of one class are written and read. They are never null. */
interface Form {
    void write(JsonWriter out, Object value) throws IOException;

    /** The reader is on the value's first token, or just inside it if it is an object. It is left on the last. */
    Object read(JsonReader in) throws IOException;
}
