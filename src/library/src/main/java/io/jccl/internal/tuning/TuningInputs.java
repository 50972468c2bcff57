package io.jccl.internal.tuning;

import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.nio.file.Path;
import java.util.List;

/** The files that steer the choice of algorithm. Ranks must agree on what is in them, wherever they keep them. */
public record TuningInputs(List<ProvedPlan> plans, Tuning tuning) {
    public static final TuningInputs NONE = new TuningInputs(List.of(), Tuning.NONE);

    public static TuningInputs load(Settings settings) {
        return new TuningInputs(
                settings.isDefault(Setting.PLANS)
                        ? List.of()
                        : ProvedPlan.loadAll(Path.of(settings.text(Setting.PLANS))),
                settings.isDefault(Setting.TUNING)
                        ? Tuning.NONE
                        : TuningFile.read(Path.of(settings.text(Setting.TUNING))));
    }

    /** The text that ranks compare for a setting: its value, or for files a digest of their contents. */
    public String agreedValue(Setting setting, Settings settings) {
        if (setting == Setting.PLANS && !plans.isEmpty()) {
            return "(" + plans.size() + " with digest "
                    + Long.toHexString(
                            plans.stream().mapToLong(ProvedPlan::fingerprint).reduce(0, (a, b) -> 31 * a + b))
                    + ")";
        } else if (setting == Setting.TUNING && !settings.isDefault(setting)) {
            return "(a file with digest "
                    + Integer.toHexString(TuningFile.format(tuning).hashCode()) + ")";
        }
        return settings.text(setting);
    }
}
