#include "app/cli/mcp/gb-mcp-shorten.h"

#include "app/cli/mcp/gb-mcp-tools.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/trace/gb-tree.h"

/* Each is two levels of JSON, of which some clients read no more than 128. */
#define MOST_LEVELS 56
/* Of the whole answer's size. */
#define TEXT_SHARE 6
#define STACK_SHARE 30
#define COUNT_BYTES 16
#define MORE_PREFIX "more_"
#define STACK_SUFFIX "_stack"

/* An object or a row in a list, which may be left out with all that it holds. */
typedef struct
{
  json_object *value;
  json_object *owner; /* of the list */
  const char *list_name;
  double worth; /* never above that of the item that holds it */
  guint order;
  guint level;
  gsize bytes; /* without the items in it */
} Item;

typedef struct
{
  gsize most_bytes;
  gboolean is_too_large;
  gboolean shortens_stacks;
  GArray *items; /* each comes after the one that holds it; the first is the answer */
  GbMcpCuts cuts;
} Shortener;

static GString *
make_visible (const char *text)
{
  GString *visible = g_string_new (NULL);

  while (*text != '\0')
    {
      const gunichar c = gb_text_take_character (&text);
      const gboolean is_hidden =
        c != '\n' && c != '\t' && (gb_text_is_unprintable (c) || g_unichar_type (c) == G_UNICODE_FORMAT);

      g_string_append_unichar (visible, is_hidden ? GB_REPLACEMENT_CHARACTER : c);
    }
  return visible;
}

static gboolean
cut_text (GString *text, gsize most_bytes, gboolean keeps_end)
{
  if (text->len <= most_bytes)
    return FALSE;

  const gssize place =
    g_utf8_find_prev_char (text->str, text->str + (keeps_end ? text->len - most_bytes : most_bytes) + 1) -
    text->str;

  if (keeps_end)
    g_string_prepend (g_string_erase (text, 0, place), "…");
  else
    g_string_append (g_string_truncate (text, place), "…");
  return TRUE;
}

json_object *
gb_mcp_new_visible_text (const char *text, gsize most_bytes)
{
  g_autoptr (GString) visible = make_visible (text);

  cut_text (visible, most_bytes, FALSE);
  return json_object_new_string (visible->str);
}

static gboolean
join_repeated_frames (GString *path)
{
  g_auto (GStrv) frames = g_strsplit (path->str, GB_TREE_SEPARATOR, -1);
  const gsize length = path->len;

  g_string_truncate (path, 0);
  for (guint i = 0; frames[i] != NULL; i++)
    if (i == 0 || !g_str_equal (frames[i], frames[i - 1]))
      g_string_append (g_string_append (path, i > 0 ? GB_TREE_SEPARATOR : ""), frames[i]);
  return path->len < length;
}

/* A filter is of use only if it is whole. */
static void
shorten_text (Shortener *self, json_object *value, const char *name)
{
  g_autoptr (GString) text = make_visible (json_object_get_string (value));

  if (self->shortens_stacks && g_str_has_suffix (name, STACK_SUFFIX))
    {
      self->cuts.has_short_stacks |= join_repeated_frames (text);
      self->cuts.has_short_stacks |= cut_text (text, self->most_bytes / STACK_SHARE, TRUE);
    }
  else if (self->is_too_large && !g_str_equal (name, "filter"))
    self->cuts.has_short_texts |= cut_text (text, self->most_bytes / TEXT_SHARE, FALSE);
  json_object_set_string (value, text->str);
}

/* Keeps the innermost frames, with each run of one name as one. */
static void
shorten_stack (Shortener *self, json_object *frames)
{
  const gsize n_frames = gb_json_count (frames);
  gsize bytes = 0;

  for (gsize i = n_frames; i-- > 1;)
    {
      json_object *frame = json_object_array_get_idx (frames, i);

      if (json_object_equal (frame, json_object_array_get_idx (frames, i - 1)))
        json_object_array_del_idx (frames, i, 1);
      else if ((bytes += json_object_get_string_len (frame)) > self->most_bytes / STACK_SHARE && i > 1)
        {
          json_object_array_del_idx (frames, 1, i - 1);
          json_object_array_put_idx (frames, 0, json_object_new_string ("…"));
          break;
        }
    }
  self->cuts.has_short_stacks |= gb_json_count (frames) < n_frames;
}

/* The columns of all tables would leave no room for their names. */
static void
strip_tables (Shortener *self, json_object *tables)
{
  static const char *const details[] = { "guid", "columns", "presets" };

  for (gsize i = 0; gb_json_count (tables) > 1 && i < gb_json_count (tables); i++)
    for (gsize detail = 0; detail < G_N_ELEMENTS (details); detail++)
      {
        json_object *table = json_object_array_get_idx (tables, i);

        self->cuts.has_bare_tables |= json_object_object_get_ex (table, details[detail], NULL);
        json_object_object_del (table, details[detail]);
      }
}

static double
get_number (json_object *object, const char *name)
{
  return json_object_get_double (json_object_object_get (object, name));
}

/* Up to 1. Most lists have what matters first; the others are in the order of time or of the source. */
static double
rate (const char *list_name, json_object *item, gsize place)
{
  const gboolean is_code = g_str_equal (list_name, "lines") || g_str_equal (list_name, "instructions");
  const double amount =
    is_code ? get_number (item, "inclusive") : get_number (item, "end") - get_number (item, "start");

  if (is_code || g_str_equal (list_name, "segments"))
    return (MAX (amount, 0) + 1) / (MAX (amount, 0) + 2);
  if (g_str_equal (list_name, "tables"))
    return get_number (item, "rows") > 0 ? 1 : 0.5;
  if (g_str_equal (list_name, "outliers") || g_str_equal (list_name, "recurring"))
    return 1 / (1 + 0.2 * (double) place);
  if (g_str_equal (list_name, "findings") || g_str_equal (list_name, "views"))
    return 1 - 0.001 * (double) MIN (place, 500);
  /* Those of a report, which come after its findings, and after the other traces. */
  if (g_strv_contains ((const char *const[]){ "processes", "stacks", "waits", "rules", NULL }, list_name))
    return 0.001 / (double) (place + 1);
  return 1 / (double) (place + 1);
}

static gboolean
is_list_of_items (json_object *value, const char *name)
{
  json_object *first =
    json_object_is_type (value, json_type_array) ? json_object_array_get_idx (value, 0) : NULL;

  return json_object_is_type (first, json_type_object) ||
         (json_object_is_type (first, json_type_array) && g_str_equal (name, "rows"));
}

static void
add_items (Shortener *self, const Item *holder, const char *name, json_object *list)
{
  for (gsize i = 0; i < gb_json_count (list); i++)
    {
      json_object *value = json_object_array_get_idx (list, i);
      const Item item = {
        value, holder->value, name, holder->worth * rate (name, value, i), self->items->len, holder->level + 1
      };

      g_array_append_val (self->items, item);
    }
}

/* For a value with no items in it. Returns its size. */
static gsize
shorten_value (Shortener *self, json_object *value, const char *name)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();
  json_object_iter member;

  if (self->shortens_stacks && g_str_equal (name, "stack") && json_object_is_type (value, json_type_array))
    shorten_stack (self, value);
  g_ptr_array_add (waiting, value);
  for (guint i = 0; i < waiting->len; i++)
    if (json_object_is_type (waiting->pdata[i], json_type_string))
      shorten_text (self, waiting->pdata[i], name);
    else if (json_object_is_type (waiting->pdata[i], json_type_array))
      for (gsize place = 0; place < gb_json_count (waiting->pdata[i]); place++)
        g_ptr_array_add (waiting, json_object_array_get_idx (waiting->pdata[i], place));
    else if (json_object_is_type (waiting->pdata[i], json_type_object))
      {
        json_object_object_foreachC (waiting->pdata[i], member) g_ptr_array_add (waiting, member.val);
      }
  return strlen (gb_json_print (value));
}

/* Shortens the item's own values, adds the items in it, and returns its size without them. */
static gsize
visit (Shortener *self, Item item)
{
  gsize bytes = 2;
  json_object_iter member;

  if (!json_object_is_type (item.value, json_type_object))
    return shorten_value (self, item.value, "") + 1;
  json_object_object_foreachC (item.value, member)
  {
    const gboolean has_items = is_list_of_items (member.val, member.key);

    self->cuts.has_fewer_items |= g_str_has_prefix (member.key, MORE_PREFIX);
    if (has_items && self->is_too_large && g_str_equal (member.key, "tables"))
      strip_tables (self, member.val);
    if (has_items)
      add_items (self, &item, member.key, member.val);
    bytes +=
      strlen (member.key) + 4 + (has_items ? COUNT_BYTES : shorten_value (self, member.val, member.key));
  }
  return bytes;
}

static int
compare_worth (gconstpointer first, gconstpointer second)
{
  const Item *a = first;
  const Item *b = second;

  return a->worth != b->worth ? GB_COMPARE (b->worth, a->worth) : GB_COMPARE (a->order, b->order);
}

static GHashTable *
choose_items (Shortener *self)
{
  g_autoptr (GArray) sorted = g_array_copy (self->items);
  GHashTable *kept = g_hash_table_new (NULL, NULL);
  gsize bytes = 0;

  g_array_sort (sorted, compare_worth);
  for (guint i = 0; i < sorted->len; i++)
    {
      const Item *item = &g_array_index (sorted, Item, i);

      if (item->level > MOST_LEVELS)
        self->cuts.has_fewer_levels = TRUE;
      else if ((bytes += item->bytes) > self->most_bytes && self->is_too_large && i > 0)
        break;
      else
        g_hash_table_add (kept, item->value);
    }
  return kept;
}

/* Replaces the list that @left_out is in with one of the items that are kept. */
static void
cut_list (const Item *left_out, GHashTable *kept)
{
  json_object *list = json_object_object_get (left_out->owner, left_out->list_name);
  json_object *rest = json_object_new_array ();
  g_autofree char *count_name = g_strconcat (MORE_PREFIX, left_out->list_name, NULL);
  json_object *earlier = json_object_object_get (left_out->owner, count_name);

  for (gsize i = 0; i < gb_json_count (list); i++)
    if (g_hash_table_contains (kept, json_object_array_get_idx (list, i)))
      json_object_array_add (rest, json_object_get (json_object_array_get_idx (list, i)));
  /* A count that the command did not know stays unknown. */
  if (!json_object_is_type (earlier, json_type_boolean))
    gb_json_set (left_out->owner, count_name,
                 json_object_new_int64 (json_object_get_int64 (earlier) +
                                        (gint64) (gb_json_count (list) - gb_json_count (rest))));
  gb_json_set (left_out->owner, left_out->list_name, rest);
}

/* The segments of a wait chain share most of their stacks. */
static void
refer_to_earlier_stacks (Shortener *self, json_object *segments)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  json_object_iter member;

  for (guint i = 0; i < gb_json_count (segments); i++)
    {
      json_object *segment = json_object_array_get_idx (segments, i);

      json_object_object_foreachC (segment, member)
      {
        const char *stack =
          g_str_has_suffix (member.key, STACK_SUFFIX) ? json_object_get_string (member.val) : NULL;
        const char *place = stack != NULL ? g_hash_table_lookup (places, stack) : NULL;

        self->cuts.has_short_stacks |= place != NULL;
        if (place != NULL)
          json_object_set_string (member.val, place);
        else if (stack != NULL)
          g_hash_table_insert (places, g_strdup (stack),
                               g_strdup_printf ("as segments[%u].%s", i, member.key));
      }
    }
}

GbMcpCuts
gb_mcp_shorten (json_object *answer, gsize most_bytes)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  const gboolean is_too_large = strlen (gb_json_print (answer)) > most_bytes;
  Shortener self = { most_bytes, is_too_large, is_too_large || most_bytes <= GB_USUAL_ANSWER_BYTES, items };

  g_array_append_vals (items, &(Item){ answer, .worth = 1 }, 1);
  for (guint i = 0; i < items->len; i++)
    {
      const gsize bytes = visit (&self, g_array_index (items, Item, i));

      g_array_index (items, Item, i).bytes = bytes;
    }

  g_autoptr (GHashTable) kept = choose_items (&self);
  const Item *last = NULL;

  /* The items of a list lie together. Those that are freed on the way are only compared. */
  for (guint i = 1; i < items->len; i++)
    {
      const Item *item = &g_array_index (items, Item, i);

      if (!g_hash_table_contains (kept, item->value) && g_hash_table_contains (kept, item->owner) &&
          (last == NULL || last->owner != item->owner || last->list_name != item->list_name))
        cut_list (last = item, kept);
    }
  self.cuts.has_fewer_items |= last != NULL;
  if (self.shortens_stacks)
    refer_to_earlier_stacks (&self, gb_json_get (answer, "segments", json_type_array));
  return self.cuts;
}
