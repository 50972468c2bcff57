package io.jccl.internal.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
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

    private static final int ROWS_FOR_EACH_COMMUNICATOR = 32;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final JsonGenerator json;
    private final int rank;
    private final long originNanos;

    TraceJson(int rank, long originNanos) throws IOException {
        this.json = FACTORY.createGenerator(out).setRootValueSeparator(null);
        this.rank = rank;
        this.originNanos = originNanos;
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

    /** The number of an event's row, which the format calls a thread. */
    static int rowOf(Tracer.Event event) {
        return event.communicator() * ROWS_FOR_EACH_COMMUNICATOR + event.row() - Tracer.PENDING_ROW;
    }

    /** The element that names the rank, with no comma before it. The origin tells it from that of the rank's other inits. */
    byte[] title(String text) throws IOException {
        json.writeRaw('\n');
        begin("M", 0, "process_name");
        json.writeObjectFieldStart("args");
        json.writeStringField("name", text);
        json.writeNumberField("originNanos", originNanos);
        end();
        return take();
    }

    /** An event's element, and that which names its row if that is wanted, each behind a comma. */
    byte[] event(Tracer.Event event, boolean namesRow) throws IOException {
        if (namesRow) {
            String row = switch (event.row()) {
                case Tracer.PENDING_ROW -> "long waits";
                case Tracer.CALLS_ROW -> "collectives";
                case Tracer.MESSAGES_ROW -> "messages";
                default -> "channel " + event.row();
            };
            json.writeRaw(",\n");
            begin("M", rowOf(event), "thread_name");
            json.writeObjectFieldStart("args");
            json.writeStringField("name", row + " of communicator " + event.communicator());
            end();
        }
        json.writeRaw(",\n");
        begin("X", rowOf(event), event.name());
        json.writeNumberField("ts", BigDecimal.valueOf(event.startNanos() - originNanos, 3));
        json.writeNumberField("dur", BigDecimal.valueOf(event.endNanos() - event.startNanos(), 3));
        json.writeObjectFieldStart("args");
        for (var detail : new TreeMap<>(event.details().get()).entrySet()) {
            Object value = detail.getValue();
            json.writeObjectField(detail.getKey(), value instanceof Number ? value : value.toString());
        }
        end();
        return take();
    }

    private byte[] take() {
        byte[] text = out.toByteArray();
        out.reset();
        return text;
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
