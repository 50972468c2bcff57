package io.jccl.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Less common JDK classes, and Jackson's own trees, which Jackson's mapper converts. Each is written as a string that
 * holds the mapper's JSON.
 */
record DatabindForm(Class<?> type) implements Form {
    private static final List<Class<?>> SERVED = List.of(
            URI.class,
            URL.class,
            File.class,
            Path.class,
            Locale.class,
            Currency.class,
            Charset.class,
            Calendar.class,
            TimeZone.class,
            InetAddress.class,
            InetSocketAddress.class,
            ByteBuffer.class,
            JsonNode.class);

    /** A mapper is slow to load, and few values need it. */
    private static final class Lazy {
        static final ObjectMapper MAPPER =
                new ObjectMapper(JsonFactories.shared().copy());
    }

    static boolean serves(Class<?> type) {
        boolean sqlDate = type.getSuperclass() == Date.class;
        return Schema.isForeign(type) && (sqlDate || SERVED.stream().anyMatch(served -> served.isAssignableFrom(type)));
    }

    @Override
    public void write(JsonWriter out, Object value) throws IOException {
        String json = Lazy.MAPPER.writeValueAsString(value);
        Object copy = Lazy.MAPPER.readValue(json, type);
        // URLs are not compared, because URL.equals does a DNS look-up.
        if (type != URL.class && !value.equals(copy)) {
            throw new Unmappable("is a " + type.getName() + " that would arrive changed; send what it is made from");
        }
        out.generator.writeString(json);
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        in.expect(in.parser.currentToken().isScalarValue(), "a string");
        return Lazy.MAPPER.readValue(in.parser.getText(), type);
    }
}
