package io.jccl.api;

/**
 * Turns values into bytes and back, for {@link Values}. The ready ones throw {@link IllegalArgumentException} for what they
 * cannot take, and put numbers in the machine's native byte order.
 *
 * @param <T> the values
 */
public interface Codec<T> {
    /** Text, as UTF-8. */
    Codec<String> STRING = new TextCodec();

    /** Arrays of bytes. */
    Codec<byte[]> BYTES = new ArrayCodec<>(byte[]::new, Span::of);

    /** Arrays of ints. */
    Codec<int[]> INTS = new ArrayCodec<>(int[]::new, Span::of);

    /** Arrays of longs. */
    Codec<long[]> LONGS = new ArrayCodec<>(long[]::new, Span::of);

    /** Arrays of floats. */
    Codec<float[]> FLOATS = new ArrayCodec<>(float[]::new, Span::of);

    /** Arrays of doubles. */
    Codec<double[]> DOUBLES = new ArrayCodec<>(double[]::new, Span::of);

    /** {@return a codec for a record, a bean or an array of those, as JSON} The bytes never choose a class. */
    static <T> Codec<T> json(Class<T> type) {
        return JsonCodec.of(type);
    }

    /** {@return the value's bytes} */
    byte[] encode(T value);

    /** {@return the value that these bytes stand for} */
    T decode(byte[] bytes);
}
