package io.jccl.internal.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.TreeMap;

/**
 * Writes one rank's events in Chrome's trace format, as comma-separated elements of the file's array. It is apart from
 * {@link TraceFile}, which every start loads, so that Jackson is loaded only when a trace is written.
 */
final class TraceJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonGenerator json;
    private final int rank;

    TraceJson(ByteArrayOutputStream out, int rank) throws IOException {
        this.json = FACTORY.createGenerator(out).setRootValueSeparator(new SerializedString(",\n"));
        this.rank = rank;
    }

    /** The start of a job's file, up to the opening of its array of events. */
    static byte[] head(long jobStartMicros) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (JsonGenerator head = FACTORY.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)) {
            head.writeStartObject();
            head.writeObjectFieldStart("otherData");
            head.writeStringField("jcclJob", Long.toString(jobStartMicros));
            head.writeEndObject();
            head.writeArrayFieldStart("traceEvents");
        }
        return out.toByteArray();
    }

    /** Names a process or a thread, which a viewer shows as a row. */
    void label(String kind, int thread, String text) throws IOException {
        begin("M", thread, kind);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", text);
        end();
    }

    void event(Tracer.Event event, int thread, long originNanos) throws IOException {
        begin("X", thread, event.name());
        json.writeNumberField("ts", BigDecimal.valueOf(event.startNanos() - originNanos, 3));
        json.writeNumberField("dur", BigDecimal.valueOf(event.endNanos() - event.startNanos(), 3));
        json.writeObjectFieldStart("args");
        for (var detail : new TreeMap<>(event.details().get()).entrySet()) {
            Object value = detail.getValue();
            json.writeObjectField(detail.getKey(), value instanceof Number ? value : value.toString());
        }
        end();
    }

    private void begin(String phase, int thread, String name) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeNumberField("pid", rank);
        json.writeNumberField("tid", thread);
        json.writeStringField("name", name);
    }

    /** Closes the arguments and the event. */
    private void end() throws IOException {
        json.writeEndObject();
        json.writeEndObject();
        json.flush();
    }
}
