package io.jccl.internal.plan.parse;

/** Why a plan may not run. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_QUOTED_CHARS = 40;

    private final String detail;

    private Refusal(String verdict, String detail) {
        super(verdict + ": " + detail, null, false, false);
        this.detail = detail;
    }

    public String detail() {
        return detail;
    }

    public static Refusal invalid(String detail) {
        return new Refusal("invalid", detail);
    }

    public static Refusal deadlock(String detail) {
        return new Refusal("deadlock", detail);
    }

    public static Refusal race(String detail) {
        return new Refusal("race", detail);
    }

    public static Refusal wrong(String detail) {
        return new Refusal("wrong", detail);
    }

    public static String quoted(String text) {
        return '"'
                + printable(text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "…" : text)
                + '"';
    }

    /** A user's text on one line, with nothing that a terminal would act on. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }
}
