#include "import/events/gb-value-text.h"

#include <gio/gio.h>

#include "import/core/gb-cursor.h"

#define TICKS_PER_S 10000000
#define SECONDS_PER_DAY 86400
#define JULIAN_DAY_OF_1601 584389

/* Windows's numbers, which are not the host's. */
enum
{
  FAMILY_IPV4 = 2,
  FAMILY_IPV6 = 23,
};

void
gb_append_utf16 (GString *out, const guint8 *data, gsize size)
{
  const gsize start = out->len;
  gsize n_ascii = 0;

  /* Nearly all text is ASCII, which needs no copy of its own. */
  char *ascii = g_string_set_size (out, start + size / 2)->str + start;

  for (; n_ascii < size / 2 && gb_read_u16 (data + 2 * n_ascii) - 1U < 0x7f; n_ascii++)
    ascii[n_ascii] = (char) data[2 * n_ascii];
  g_string_truncate (out, start + n_ascii);
  if (n_ascii < size / 2 && gb_read_u16 (data + 2 * n_ascii) != 0)
    {
      g_autofree char *rest = gb_cursor_utf16 (&(GbCursor){ data + 2 * n_ascii, size - 2 * n_ascii });

      g_string_append (out, rest);
    }
}

void
gb_append_ansi (GString *out, const guint8 *data, gsize size)
{
  g_autofree char *text = size > 0 ? gb_cursor_ansi (&(GbCursor){ data, size }) : NULL;

  if (text != NULL)
    g_string_append (out, text);
}

void
gb_append_bytes (GString *out, const guint8 *data, gsize size)
{
  static const char digits[] = "0123456789ABCDEF";

  if (size > 0)
    g_string_append (out, "0x");
  for (gsize i = 0; i < size; i++)
    {
      g_string_append_c (out, digits[data[i] >> 4]);
      g_string_append_c (out, digits[data[i] & 15]);
    }
}

void
gb_append_sid (GString *out, const guint8 *data, gsize size)
{
  if (size < 8 || size < 8 + 4 * (gsize) data[1])
    {
      gb_append_bytes (out, data, size);
      return;
    }

  const guint64 authority = GUINT64_SWAP_LE_BE (gb_read_u64 (data)) & G_GUINT64_CONSTANT (0xffffffffffff);

  g_string_append_printf (out, "S-%u-%" G_GUINT64_FORMAT, data[0], authority);
  for (gsize i = 0; i < data[1]; i++)
    g_string_append_printf (out, "-%u", gb_read_u32 (data + 8 + 4 * i));
}

void
gb_append_ip_address (GString *out, const guint8 *data, gsize size)
{
  if (size == 4)
    g_string_append_printf (out, "%u.%u.%u.%u", data[0], data[1], data[2], data[3]);
  else if (size == 16)
    {
      g_autoptr (GInetAddress) address = g_inet_address_new_from_bytes (data, G_SOCKET_FAMILY_IPV6);
      g_autofree char *text = g_inet_address_to_string (address);

      g_string_append (out, text);
    }
  else
    gb_append_bytes (out, data, size);
}

void
gb_append_socket_address (GString *out, const guint8 *data, gsize size)
{
  if (size >= 8 && gb_read_u16 (data) == FAMILY_IPV4)
    gb_append_ip_address (out, data + 4, 4);
  else if (size >= 24 && gb_read_u16 (data) == FAMILY_IPV6)
    {
      g_string_append_c (out, '[');
      gb_append_ip_address (out, data + 8, 16);
      if (size >= 28 && gb_read_u32 (data + 24) != 0)
        g_string_append_printf (out, "%%%u", gb_read_u32 (data + 24));
      g_string_append_c (out, ']');
    }
  else
    {
      gb_append_bytes (out, data, size);
      return;
    }
  g_string_append_printf (out, ":%u", data[2] << 8 | data[3]);
}

void
gb_append_filetime (GString *out, guint64 filetime)
{
  const guint64 seconds = filetime / TICKS_PER_S;
  const guint of_day = seconds % SECONDS_PER_DAY;
  GDate date;

  g_date_clear (&date, 1);
  g_date_set_julian (&date, JULIAN_DAY_OF_1601 + seconds / SECONDS_PER_DAY);
  g_string_append_printf (out, "%04u-%02u-%02uT%02u:%02u:%02u.%07uZ", g_date_get_year (&date),
                          g_date_get_month (&date), g_date_get_day (&date), of_day / 3600, of_day / 60 % 60,
                          of_day % 60, (guint) (filetime % TICKS_PER_S));
}

void
gb_append_systemtime (GString *out, const guint8 *data)
{
  g_string_append_printf (out, "%04u-%02u-%02uT%02u:%02u:%02u.%03u", gb_read_u16 (data),
                          gb_read_u16 (data + 2), gb_read_u16 (data + 6), gb_read_u16 (data + 8),
                          gb_read_u16 (data + 10), gb_read_u16 (data + 12), gb_read_u16 (data + 14));
}

void
gb_append_duration (GString *out, gint64 n_100ns)
{
  const guint64 size = n_100ns < 0 ? -(guint64) n_100ns : (guint64) n_100ns;

  g_string_append_printf (out, "%s%" G_GUINT64_FORMAT ".%07u s", n_100ns < 0 ? "-" : "", size / TICKS_PER_S,
                          (guint) (size % TICKS_PER_S));
}
