// Compiled for Windows by the tests, without any library: many kinds of names, and functions inlined in others.
#define INLINE __forceinline
#define APART __declspec(noinline)

extern "C" {
int _fltused;
volatile int sink;
APART int plain_c(int a) { return sink + a; }
APART int __stdcall standard_c(int a, int b) { return sink * a + b; }
APART int __fastcall fast_c(int a) { return sink - a; }
APART int __vectorcall vector_c(int a) { return sink ^ a; }
}

namespace math {
INLINE int twice(int a) {
  sink = a;
  return sink * 2;
}
#line 5000 "other.h"
INLINE int mix(int a) {
  sink = twice(a);
  for (int i = 0; i < a; i++)
    sink = twice(sink) + i;
  return sink;
}
#line 27 "sample.cpp"
}

namespace app {
enum class Colour { red };
union Bits {
  int whole;
  INLINE void store() { sink = whole; }
};
struct Large {
  char padding[70000];
  static INLINE void touch() { sink = 9; }
};

template <typename T, int N> struct List {
  T items[2];
  APART List() { sink = N; }
  APART ~List() { sink = -N; }
  INLINE int sum(int a) const { return math::mix(a) + math::twice(N); }
  template <typename U> APART void put(U *, const T &) { sink = sizeof(U *); }
};

struct Engine {
  int state;
  APART Engine() { sink = 1; }
  APART int run(int a);
  APART int size() const { return sink; }
  APART bool operator==(const Engine &) const { return sink == 2; }
  APART int operator()(int a) { return sink + a; }
  APART int operator[](int a) { return sink - a; }
  APART Engine &operator<<=(int a) { sink = a; return *this; }
  APART Engine &operator-=(int a) { sink = -a; return *this; }
  APART operator const char *() const { sink = 3; return nullptr; }
};

int Engine::run(int a) {
  List<List<char, 1>, -3> list;
  list.put(this, list.items[0]);
  Bits{a}.store();
  Large::touch();
  auto local = [&](int b) __attribute__((noinline)) { return sink + a + b; };
  return list.sum(a) + local(a);
}

template <typename... T> APART void pack() { sink = sizeof...(T); }
template <int (Engine::*Method)(int)> APART void bind() { sink = 5; }
template void pack<>();
template void pack<unsigned long long, wchar_t, bool, Colour, Bits, decltype(nullptr)>();
template void pack<const Engine *, Engine &, Engine &&, char *const *, const int>();
template void pack<int (*)(Engine *, Engine *, ...), void(double), int (Engine::*)() const>();
template void pack<int[3], char (&)[2][20], int Engine::*>();
template void pack<int (*(char))(long)>();
template void bind<&Engine::run>();
}

namespace {
APART int hidden(int a) { return math::mix(a) + 1; }
}

extern "C" int start(int a) {
  app::Engine engine;
  engine <<= a;
  engine -= a;
  const char *text = engine;
  return engine.run(a) + hidden(a) + engine.size() + (engine == engine) + engine(a) + engine.operator[](a) + !text;
}
