package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.BitSet;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that are one number, boolean or string in JSON. */
@SuppressWarnings("JdkObsolete") // Programs still hold a StringBuffer.
record ScalarForm(Printer<Object> printer, Function<String, ?> parser) implements Form {
    interface Printer<T> {
        void print(JsonGenerator generator, T value) throws IOException;
    }

    private static final Map<Class<?>, ScalarForm> FORMS = new HashMap<>();

    static {
        add(String.class, JsonGenerator::writeString, text -> text);
        add(Boolean.class, JsonGenerator::writeBoolean, ScalarForm::parseBoolean);
        add(Byte.class, (out, value) -> out.writeNumber(value.intValue()), Byte::valueOf);
        add(Short.class, (out, value) -> out.writeNumber(value.intValue()), Short::valueOf);
        add(Integer.class, (out, value) -> out.writeNumber(value.intValue()), Integer::valueOf);
        add(Long.class, (out, value) -> out.writeNumber(value.longValue()), Long::valueOf);
        add(Float.class, (out, value) -> out.writeNumber(value.floatValue()), Float::valueOf);
        add(Double.class, (out, value) -> out.writeNumber(value.doubleValue()), Double::valueOf);
        add(BigInteger.class, JsonGenerator::writeNumber, BigInteger::new);
        add(BigDecimal.class, JsonGenerator::writeNumber, BigDecimal::new);
        add(byte[].class, JsonGenerator::writeBinary, Base64.getDecoder()::decode);
        add(
                Date.class,
                (out, date) -> out.writeString(date.toInstant().toString()),
                text -> Date.from(Instant.parse(text)));
        add(
                BitSet.class,
                (out, bits) -> out.writeBinary(bits.toByteArray()),
                text -> BitSet.valueOf(Base64.getDecoder().decode(text)));
        add(
                Pattern.class,
                (out, pattern) -> out.writeString(pattern.flags() + " " + pattern),
                ScalarForm::parsePattern);
        // YearMonth's own text lacks the sign that its parser wants before a year of five digits.
        add(
                YearMonth.class,
                (out, month) -> out.writeString(month.format(DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT))),
                YearMonth::parse);
        addText(Character.class, ScalarForm::parseCharacter);
        addText(StringBuilder.class, StringBuilder::new);
        addText(StringBuffer.class, StringBuffer::new);
        addText(UUID.class, UUID::fromString);
        addText(AtomicBoolean.class, text -> new AtomicBoolean(parseBoolean(text)));
        addText(AtomicInteger.class, text -> new AtomicInteger(Integer.parseInt(text)));
        addText(AtomicLong.class, text -> new AtomicLong(Long.parseLong(text)));
        addText(Duration.class, Duration::parse);
        addText(Period.class, Period::parse);
        addText(Instant.class, Instant::parse);
        addText(LocalDate.class, LocalDate::parse);
        addText(LocalTime.class, LocalTime::parse);
        addText(LocalDateTime.class, LocalDateTime::parse);
        addText(OffsetTime.class, OffsetTime::parse);
        addText(OffsetDateTime.class, OffsetDateTime::parse);
        addText(ZonedDateTime.class, ZonedDateTime::parse);
        addText(Year.class, text -> Year.of(Integer.parseInt(text)));
        addText(MonthDay.class, MonthDay::parse);
        addText(ZoneId.class, ZoneId::of);
        addText(ZoneOffset.class, ZoneOffset::of);
        List.of(DayOfWeek.class, Month.class).forEach(type -> FORMS.put(type, ofEnum(type)));
    }

    static Set<Class<?>> classes() {
        return FORMS.keySet();
    }

    static @Nullable ScalarForm of(Class<?> type) {
        return type.isEnum() ? ofEnum(type) : FORMS.get(type);
    }

    /** A region's {@link ZoneId} is of a class that only the JDK can name. */
    static Class<?> publicClassOf(Class<?> type) {
        return type.getSuperclass() == ZoneId.class && type != ZoneOffset.class ? ZoneId.class : type;
    }

    @Override
    public void write(JsonWriter out, Object value) throws IOException {
        printer.print(out.generator, value);
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        in.expect(in.parser.currentToken().isScalarValue(), "a number, a boolean or a string");
        return parser.apply(in.parser.getText());
    }

    private static ScalarForm ofEnum(Class<?> type) {
        Map<String, Object> byName = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            byName.put(((Enum<?>) constant).name(), constant);
        }
        return new ScalarForm((out, constant) -> out.writeString(((Enum<?>) constant).name()), name -> {
            Object constant = byName.get(name);
            if (constant == null) {
                throw new Unmappable("has " + name + ", which is no constant of " + type.getSimpleName());
            }
            return constant;
        });
    }

    private static <T> void add(Class<T> type, Printer<T> printer, Function<String, T> parser) {
        FORMS.put(type, new ScalarForm((out, value) -> printer.print(out, type.cast(value)), parser));
    }

    private static <T> void addText(Class<T> type, Function<String, T> parser) {
        add(type, (out, value) -> out.writeString(String.valueOf(value)), parser);
    }

    private static boolean parseBoolean(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new Unmappable("has " + text + " in place of a boolean");
        }
        return text.equals("true");
    }

    private static char parseCharacter(String text) {
        if (text.length() != 1) {
            throw new Unmappable("has " + text + " in place of a char");
        }
        return text.charAt(0);
    }

    private static Pattern parsePattern(String text) {
        int space = text.indexOf(' ');
        return Pattern.compile(text.substring(space + 1), Integer.parseInt(text, 0, space, 10));
    }
}
