# What a server and its clients say to each other. Each message is preceded by its length in
# bytes, as four little-endian bytes. docs/live.md has the order of messages and the limits.
@0xe5b81f7c24a9d063;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("cairn::wire_schema");

struct Value {
  union {
    none @0 :Void;
    flag @1 :Bool;
    integer @2 :Int64;
    real @3 :Float64;
    text @4 :Text;
    list @5 :List(Value);
    object @6 :List(Member);
  }
}

struct Member {
  key @0 :Text;
  value @1 :Value;
}

struct ClientMessage {
  union {
    hello :group {
      protocol @0 :UInt32;
      token @1 :Text;
    }
    act :group {
      verb @2 :Text;
      args @3 :List(Member);
    }
  }
}

struct ServerMessage {
  union {
    welcome :group {
      player @0 :UInt32;
      run @1 :Text;           # A random name, which tells nothing of the seed.
      declaration @2 :Value;  # The game's name, tick length, verbs and view.
    }
    update :group {
      tick @3 :UInt64;
      changed @4 :List(Member);  # The parts of the player's picture that this tick replaced.
    }
    refusal @5 :Text;
  }
}
