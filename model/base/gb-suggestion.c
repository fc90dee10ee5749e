#include "config.h"

#include "model/base/gb-suggestion.h"

#include <glib/gi18n.h>

#define LETTERS_PER_SLIP 3
#define MOST_ALIKE 12
#define MOST_LISTED 60
#define SHORTEST_MISSPELT_WORD 5
#define SEPARATORS " _-()/"

/* Two letters that have changed places are one edit. */
static gsize
count_edits (const char *a, const char *b)
{
  const gsize width = strlen (b) + 1;
  g_autofree gsize *rows = g_new0 (gsize, 3 * width);
  gsize *costs = rows;

  for (gsize j = 0; j < width; j++)
    costs[j] = j;
  for (gsize i = 1; a[i - 1] != '\0'; i++)
    {
      const gsize *last = costs;
      const gsize *before_last = rows + (i + 1) % 3 * width;

      costs = rows + i % 3 * width;
      costs[0] = i;
      for (gsize j = 1; j < width; j++)
        {
          costs[j] = MIN (last[j - 1] + (a[i - 1] != b[j - 1]), MIN (last[j], costs[j - 1]) + 1);
          if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
            costs[j] = MIN (costs[j], before_last[j - 2] + 1);
        }
    }
  return costs[width - 1];
}

const char *
gb_suggestion_find_nearest (const char *typed, const char *const *names)
{
  g_autofree char *wanted = g_ascii_strdown (typed, -1);
  const char *best = NULL;
  gsize best_cost = G_MAXSIZE;

  for (; *names != NULL; names++)
    {
      g_autofree char *name = g_ascii_strdown (*names, -1);
      /* A name that holds all that was typed beats one that is merely short. */
      const gsize cost = count_edits (wanted, name) * (strstr (name, wanted) != NULL ? 1 : 8);

      if (cost < best_cost)
        {
          best = *names;
          best_cost = cost;
        }
    }
  return best;
}

/* A function may be typed without its module, and a module without its ending. */
static const char *
find_slip (const char *wanted, const char *const *names)
{
  gsize least = MAX (strlen (wanted) / LETTERS_PER_SLIP, 1) + 1;
  const char *best = NULL;

  for (; *names != NULL; names++)
    {
      g_autofree char *name = g_ascii_strdown (*names, -1);
      g_autofree char *stem = g_strndup (name, strcspn (name, "."));
      const char *const forms[] = { name, stem, strchr (name, '!') != NULL ? strchr (name, '!') + 1 : name };

      for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
        {
          const gsize count = count_edits (wanted, forms[i]);

          best = count < least ? *names : best;
          least = MIN (least, count);
        }
    }
  return best;
}

/* Each word counts without its last letter if that is an s, so that "samples" finds "sampled". */
static gboolean
has_words (const char *name, char **words)
{
  g_autofree char *folded = g_ascii_strdown (name, -1);
  gboolean has_any = FALSE;

  for (; *words != NULL; words++)
    {
      const gsize length = strlen (*words);
      g_autofree char *stem = g_strndup (*words, length - (length > 3 && (*words)[length - 1] == 's'));

      if (strstr (folded, stem) == NULL)
        return FALSE;
      has_any |= length > 1;
    }
  return has_any;
}

/* So that "sampel" finds "CPU Usage (Sampled)". */
static gboolean
has_misspelt_word (const char *name, const char *wanted)
{
  g_auto (GStrv) words = g_strsplit_set (name, SEPARATORS, -1);

  return strlen (wanted) >= SHORTEST_MISSPELT_WORD && find_slip (wanted, (const char *const *) words) != NULL;
}

static char *
join_names (const char *const *names, guint count, const char *dashes)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    if (dashes != NULL)
      g_string_append_printf (list, "%s%s%s", i > 0 ? ", " : "", dashes, names[i]);
    else
      g_string_append_printf (g_string_append (list, i > 0 ? ", " : ""), _ ("“%s”"), names[i]);
  return g_string_free (list, FALSE);
}

char *
gb_suggestion_write (const char *typed, const char *const *names, const char *dashes)
{
  g_autofree char *wanted = g_ascii_strdown (typed, -1);
  g_auto (GStrv) words = g_strsplit_set (wanted, SEPARATORS, -1);
  g_autoptr (GPtrArray) alike = g_ptr_array_new ();
  const char *slip = find_slip (wanted, names);
  const guint count = g_strv_length ((char **) names);

  if (slip != NULL)
    g_ptr_array_add (alike, (gpointer) slip);
  for (guint i = 0; slip == NULL && i < count && alike->len < MOST_ALIKE; i++)
    if (has_words (names[i], words) && !g_ptr_array_find_with_equal_func (alike, names[i], g_str_equal, NULL))
      g_ptr_array_add (alike, (gpointer) names[i]);
  for (guint i = 0; alike->len == 0 && i < count; i++)
    if (has_misspelt_word (names[i], wanted))
      g_ptr_array_add (alike, (gpointer) names[i]);
  if (alike->len == 0 && (count == 0 || count > MOST_LISTED))
    return g_strdup (_ ("none has a name like that"));

  g_autofree char *list = alike->len > 0 ? join_names ((const char *const *) alike->pdata, alike->len, dashes)
                                         : join_names (names, count, dashes);

  return g_strdup_printf (alike->len > 0 ? ngettext ("the nearest is %s", "the nearest are %s", alike->len)
                                         : _ ("the choices are %s"),
                          list);
}

void
gb_set_name_error (GError **error, GbError code, const char *typed, const char *const *names,
                   const char *format, ...)
{
  va_list values;

  if (error == NULL)
    return;
  va_start (values, format);
  g_autofree char *start = g_strdup_vprintf (format, values);
  va_end (values);

  g_autofree char *suggestion = gb_suggestion_write (typed, names, NULL);

  g_set_error (error, GB_ERROR, (int) code, "%s; %s", start, suggestion);
}
