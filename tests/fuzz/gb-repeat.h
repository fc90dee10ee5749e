/* Large inputs, written briefly. */
#pragma once

#include <glib.h>

/* Appends @text @count times, with each "#" as the number of its turn. Returns @out. */
static inline GString *
gb_repeat (GString *out, const char *text, guint count)
{
  for (guint i = 0; i < count; i++)
    for (const char *at = text; *at != '\0'; at++)
      if (*at == '#')
        g_string_append_printf (out, "%u", i);
      else
        g_string_append_c (out, *at);
  return out;
}

/* @opening @depth times, @middle, and @closing as often. */
static inline GString *
gb_nest (GString *out, const char *opening, guint depth, const char *middle, const char *closing)
{
  return gb_repeat (g_string_append (gb_repeat (out, opening, depth), middle), closing, depth);
}
