package io.jccl.api;

import io.jccl.internal.json.JsonMapping;

/** Values as JSON. */
final class JsonCodec<T> extends JsonMapping<T> implements Codec<T> {
    private JsonCodec(Class<T> type) {
        super(type);
    }

    static <T> Codec<T> of(Class<T> type) {
        return new JsonCodec<>(ArrayCodec.present(type, "type"));
    }

    @Override
    public byte[] encode(T value) {
        return write(ArrayCodec.present(value, "value"));
    }

    @Override
    public T decode(byte[] bytes) {
        return read(ArrayCodec.present(bytes, "bytes"));
    }
}
