#include "config.h"

#include "widgets/paint/gb-function-name.h"

#include <string.h>

/* Deeper namespaces go together with the module. */
#define MOST_PARTS 16

/* In bytes from the start of a name. */
typedef struct
{
  int starts[MOST_PARTS]; /* of its innermost parts, the last of which is the function's own name */
  int count;
  int end; /* where its arguments start */
} Parts;

gboolean
gb_is_function_name (const char *name)
{
  const char *word_end = name + strcspn (name, " ");
  const char *mark = strchr (name, '!') != NULL ? strchr (name, '!') : strstr (name, "::");

  return mark != NULL && mark > name && mark + 1 < word_end && !g_ascii_isdigit (name[0]);
}

static void
add_part (Parts *parts, int start)
{
  if (parts->count == MOST_PARTS)
    memmove (parts->starts, parts->starts + 1, --parts->count * sizeof (int));
  parts->starts[parts->count++] = start;
  parts->end = 0;
}

/* A dot parts a namespace only before a capital, which leaves "copy.isra.0" whole. */
static Parts
find_parts (const char *name)
{
  const char *module_end = strchr (name, '!');
  Parts parts = { 0 };
  int depth = 0;
  int at = module_end != NULL ? (int) (module_end - name) + 1 : 0;

  if (name[at] == '?' && !g_ascii_isalpha (name[at + 1]))
    return parts;

  for (add_part (&parts, at); name[at] != '\0'; at++)
    if (strchr ("(<[", name[at]) != NULL)
      {
        if (depth++ == 0 && name[at] == '(' && parts.end == 0 && at > parts.starts[parts.count - 1])
          parts.end = at;
      }
    else if (strchr (")>]", name[at]) != NULL)
      depth = MAX (depth - 1, 0);
    else if (depth == 0 && at > 0 &&
             (name[at] == '.' ? g_ascii_isupper (name[at + 1]) : name[at] == ':' && name[at - 1] == ':'))
      add_part (&parts, at + 1);
  parts.end = parts.end > 0 ? parts.end : at;
  return parts;
}

static int
locate (PangoLayout *layout, int index)
{
  PangoRectangle place;

  pango_layout_index_to_pos (layout, index, &place);
  return PANGO_PIXELS (place.x);
}

/* The whole name is shaped once and then only looked at, as shaping is slow. */
gboolean
gb_function_name_fit (PangoLayout *layout, int width)
{
  int whole_width;
  int dots_width;

  pango_layout_set_width (layout, -1);
  /* The height of a line is about the width of an ellipsis. */
  pango_layout_get_pixel_size (layout, &whole_width, &dots_width);
  if (whole_width <= width)
    return FALSE;

  const char *name = pango_layout_get_text (layout);
  const Parts parts = find_parts (name);
  const int end = locate (layout, parts.end) + (name[parts.end] != '\0' ? 2 * dots_width : 0);
  int first = 0;

  while (first + 1 < parts.count && end - locate (layout, parts.starts[first]) + dots_width > width)
    first++;

  const int start = end > width ? parts.starts[first] : 0;
  const gboolean has_dots = start > 0 && end - locate (layout, start) + dots_width <= width;
  g_autofree char *rest = g_strconcat (has_dots ? "…" : "", name + start, NULL);

  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  pango_layout_set_text (layout, rest, -1);
  return TRUE;
}
