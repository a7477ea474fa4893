/* What all adapters to Crypto++ share: an `Object`, defined first, inside the state. */
#include <cstdio>
#include <new>

static Object &object(void *state)
{
    return *static_cast<Object *>(state);
}

static const char *construct(void *state)
{
    new (state) Object;
    return nullptr;
}

static void destroy(void *state)
{
    object(state).~Object();
}

static const char *library()
{
    static char name[64];
    const int version = CryptoPP::LibraryVersion();
    (void)std::snprintf(name, sizeof name, "Crypto++ %d.%d.%d", version / 100, version / 10 % 10,
                        version % 10);
    return name;
}
