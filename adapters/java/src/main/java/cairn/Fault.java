package cairn;

import com.google.gson.JsonElement;
import java.util.List;
import java.util.Locale;

/** What cairn does to one call of an action, before it is made or after. */
record Fault(int action, int call, Kind kind, boolean after) {
    enum Kind { FAIL, HOLD, STOP }

    static Fault read(JsonElement given) {
        var fault = given.getAsJsonObject();
        return new Fault(fault.get("action").getAsInt(), fault.get("call").getAsInt(),
            Kind.valueOf(fault.get("do").getAsString().toUpperCase(Locale.ROOT)),
            fault.has("after") && fault.get("after").getAsBoolean());
    }

    static List<Fault> of(int action, List<Fault> faults) {
        return faults.isEmpty() ? faults : faults.stream().filter(fault -> fault.action == action).toList();
    }
}
