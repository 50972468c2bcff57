package io.jccl.api;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Values as JSON, by Jackson. */
record JsonCodec<T>(Class<T> type) implements Codec<T> {
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .annotationIntrospector(new NoPolymorphism())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** Ignores the annotations by which the bytes could name the class to make. */
    private static final class NoPolymorphism extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            return null;
        }

        @Override
        protected @Nullable TypeResolverBuilder<?> _findTypeResolver(
                MapperConfig<?> config, Annotated annotated, JavaType baseType) {
            return null;
        }
    }

    static <T> Codec<T> of(Class<T> type) {
        return new JsonCodec<>(ArrayCodec.present(type, "type"));
    }

    @Override
    public byte[] encode(T value) {
        try {
            return MAPPER.writerFor(type).writeValueAsBytes(ArrayCodec.present(value, "value"));
        } catch (IOException unwritable) {
            throw new IllegalArgumentException(
                    "value cannot be written as JSON; use a record or a bean. " + unwritable.getMessage(), unwritable);
        }
    }

    @Override
    public T decode(byte[] bytes) {
        try {
            T value = MAPPER.readValue(ArrayCodec.present(bytes, "bytes"), type);
            if (value == null) {
                throw new IOException("It is null");
            }
            return value;
        } catch (IOException unreadable) {
            throw new IllegalArgumentException(
                    "bytes is not the JSON of a " + type.getSimpleName() + "; use the codec that encoded them. "
                            + unreadable.getMessage(),
                    unreadable);
        }
    }
}
