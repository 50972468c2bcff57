package io.jccl.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;

/** Text as UTF-8. It refuses what {@link String}'s own conversions would silently replace. */
final class TextCodec implements Codec<String> {
    @Override
    public byte[] encode(String value) {
        try {
            ByteBuffer bytes = UTF_8.newEncoder().encode(CharBuffer.wrap(ArrayCodec.present(value, "value")));
            byte[] encoded = new byte[bytes.remaining()];
            bytes.get(encoded);
            return encoded;
        } catch (CharacterCodingException broken) {
            throw new IllegalArgumentException(
                    "value has half of a surrogate pair, which UTF-8 cannot hold; send its chars as a Span", broken);
        }
    }

    @Override
    public String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(ArrayCodec.present(bytes, "bytes")))
                    .toString();
        } catch (CharacterCodingException broken) {
            throw new IllegalArgumentException("bytes is not UTF-8; use the codec that encoded them", broken);
        }
    }
}
