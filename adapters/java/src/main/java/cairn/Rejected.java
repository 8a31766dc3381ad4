package cairn;

/** Thrown by a verb to refuse its action. */
public final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Rejected(String reason) {
        super(reason, null, false, false);
    }
}
