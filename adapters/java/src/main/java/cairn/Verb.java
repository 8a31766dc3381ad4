package cairn;

import java.io.Serializable;

/** The forms of a verb. They are serializable so that a method reference shows what it returns. */
public interface Verb extends Serializable {
    interface Of0<S> extends Verb {
        void play(S state, Tick tick, long player) throws Exception;
    }

    interface Of1<S, A> extends Verb {
        void play(S state, Tick tick, long player, A a) throws Exception;
    }

    interface Of2<S, A, B> extends Verb {
        void play(S state, Tick tick, long player, A a, B b) throws Exception;
    }

    interface Of3<S, A, B, C> extends Verb {
        void play(S state, Tick tick, long player, A a, B b, C c) throws Exception;
    }

    interface Any<S> extends Verb {
        void play(S state, Tick tick, Action action) throws Exception;
    }
}
