package io.jccl.internal.comm;

import io.jccl.api.Codec;
import io.jccl.internal.json.JsonMapping;
import io.jccl.internal.operation.Label;
import java.util.List;

/**
 * Which codec a call of {@code Values} uses. A collective has the name in its label, which the ranks compare. A message has the
 * number in its envelope, so its payload stays what any receive expects.
 */
record CodecName(byte number, String text) {
    /** For a program's own codec, and for a message that was sent with none. */
    private static final byte UNKNOWN = 0;

    private static final byte JSON = 1;
    private static final byte FIRST_CONSTANT = 2;
    private static final List<Codec<?>> CONSTANTS =
            List.of(Codec.STRING, Codec.BYTES, Codec.INTS, Codec.LONGS, Codec.FLOATS, Codec.DOUBLES);
    private static final List<String> CONSTANT_NAMES = List.of("STRING", "BYTES", "INTS", "LONGS", "FLOATS", "DOUBLES");

    static CodecName of(Codec<?> codec) {
        if (codec instanceof JsonMapping<?> json) {
            return ofJson(json.className());
        }
        int index = CONSTANTS.indexOf(codec);
        return ofNumber(index < 0 ? UNKNOWN : (byte) (FIRST_CONSTANT + index));
    }

    static CodecName ofMessage(byte number, byte[] payload) {
        return number == JSON ? ofJson(JsonMapping.classNameIn(payload)) : ofNumber(number);
    }

    /** A message's payload. An envelope has no room for the name of a class, so JSON carries its own. */
    static <T> byte[] encodeMessage(Codec<T> codec, T value) {
        return codec instanceof JsonMapping<?> json ? json.withClassName(codec.encode(value)) : codec.encode(value);
    }

    Label addTo(Label label) {
        Label named = Label.of(label.text().isEmpty() ? text : label.text() + ", " + text);
        return new Label(named.text(), named.hash(), number, false);
    }

    /** Only two built-in codecs can contradict each other: a program's own may be compatible with any. */
    boolean contradicts(CodecName other) {
        return number != UNKNOWN && other.number != UNKNOWN && !text.equals(other.text);
    }

    private static CodecName ofJson(String className) {
        return new CodecName(JSON, "Codec.json(" + className + ")");
    }

    private static CodecName ofNumber(byte number) {
        return new CodecName(
                number,
                number == UNKNOWN ? "the program's own codec" : "Codec." + CONSTANT_NAMES.get(number - FIRST_CONSTANT));
    }
}
