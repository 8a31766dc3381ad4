package cairn;

/** A value that cannot be sent or saved. The message has its path, and then why. */
final class Unfit extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Unfit(Trail trail, String why) {
        super(trail + ": " + why);
    }
}
