package io.jccl.api;

/**
 * Turns values into bytes and back, for {@link Values}. Ranks must use the same codec. Take a constant or
 * {@link #json}, or write your own:
 *
 * {@snippet :
 * Codec<BitSet> bits = new Codec<>() {
 *     public byte[] encode(BitSet value) {
 *         return value.toByteArray();
 *     }
 *
 *     public BitSet decode(byte[] bytes) {
 *         return BitSet.valueOf(bytes);
 *     }
 * };
 * List<BitSet> byRank = world.values(bits).allGather(new BitSet());
 * }
 *
 * <p>The built-in codecs throw {@link IllegalArgumentException} for what they cannot encode or decode. Those for arrays
 * use the machine's native byte order.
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

    /**
     * {@return a codec for the values of {@code type}, as JSON} A value arrives equal, or {@link #encode} refuses it and names
     * the field.
     *
     * <p>It takes records, plain classes, enums, sealed types and arrays, and the JDK's numbers, strings, collections, maps,
     * optionals and {@code java.time} values. Every field is sent, whatever its access, unless it is transient or marked
     * {@code @JsonIgnore}. An object that a value holds twice arrives as two. Cycles, and nesting over 1,000 deep, are refused.
     *
     * <p>Besides the JDK's, a value may hold only the classes that {@code type} names: by its fields, their type arguments and
     * {@code permits}, and so on from there. The bytes can choose no other class.
     */
    static <T> Codec<T> json(Class<T> type) {
        return JsonCodec.of(type);
    }

    /** {@return the value's bytes} */
    byte[] encode(T value);

    /** {@return the value that these bytes stand for} */
    T decode(byte[] bytes);
}
