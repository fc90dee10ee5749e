#include "model/session/gb-bookmark.h"

#include <glib/gi18n.h>

#include "model/analysis/health/gb-health.h"
#include "model/base/gb-text.h"
#include "model/pivot/gb-trail.h"
#include "model/session/gb-graph-private.h"

#define NOTE_ATTRIBUTE GB_XML_PREFIX ":Note"
#define TAB_ATTRIBUTE GB_XML_PREFIX ":Tab"
#define GRAPH_ATTRIBUTE GB_XML_PREFIX ":Graph"
#define MOMENT_ATTRIBUTE GB_XML_PREFIX ":Moment"
#define ROW_START_ATTRIBUTE GB_XML_PREFIX ":RowStart"
#define ROW_END_ATTRIBUTE GB_XML_PREFIX ":RowEnd"
#define FILE_ATTRIBUTE GB_XML_PREFIX ":File"
#define FILE_ZERO_ATTRIBUTE GB_XML_PREFIX ":FileZero"
#define KEY_ELEMENT GB_XML_PREFIX ":Key"
#define ROW_TEXT_ATTRIBUTE GB_XML_PREFIX ":RowText"

/* So many cells name a row that is no group. */
#define NAMING_CELLS 3

static void
set_number (GbBookmark *bookmark, const char *attribute, gint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  gb_element_set (bookmark->source, attribute, text);
}

static gint64
get_number (const GbBookmark *bookmark, const char *attribute)
{
  const char *text = gb_element_get (bookmark->source, attribute);

  return text != NULL ? g_ascii_strtoll (text, NULL, 10) : GB_NULL;
}

static char *
name_line (const GbView *view, const GbLine *line)
{
  const GbLayout *layout = gb_view_get_layout (view);
  GString *name = g_string_new (NULL);
  guint n_wanted = line->is_row ? NAMING_CELLS : 1;

  for (guint field = 0; field < layout->n_fields && n_wanted > 0; field++)
    {
      g_autoptr (GString) cell = g_string_new (NULL);

      /* The bookmark has the row's time, which changes when its file moves. */
      if (!line->is_row || layout->fields[field].column->type != GB_TYPE_TIMESTAMP)
        gb_line_append_cell (view->outline->pivot, layout, line, field, GB_NOTATION_LOCAL, cell);
      if (cell->len == 0)
        continue;
      gb_text_append_as_line (g_string_append (name, name->len > 0 ? ", " : ""), cell->str);
      n_wanted--;
    }
  return g_string_free (name, FALSE);
}

static void
mark_trail (GbBookmark *bookmark, const GbView *view, const GbLine *line)
{
  g_auto (GStrv) trail = gb_trail_new (view->outline->pivot, line->node);

  for (guint i = 0; trail[i] != NULL; i++)
    {
      GbElement *key = gb_element_new (KEY_ELEMENT);

      gb_element_set (key, "Text", trail[i]);
      g_ptr_array_add (bookmark->source->children, key);
    }
}

static char **
read_trail (const GbBookmark *bookmark)
{
  g_autoptr (GStrvBuilder) trail = g_strv_builder_new ();

  for (guint i = 0; i < bookmark->source->children->len; i++)
    {
      const GbElement *key = bookmark->source->children->pdata[i];

      if (g_str_equal (key->name, KEY_ELEMENT) && gb_element_get (key, "Text") != NULL)
        g_strv_builder_add (trail, gb_element_get (key, "Text"));
    }
  return g_strv_builder_end (trail);
}

/* A view that is behind the selection does not know its time. */
static void
mark_time_of_rows (GbBookmark *bookmark, GbGraph *graph)
{
  const GbView *view = gb_graph_get_view (graph);

  if (view->activity == NULL ||
      !gb_selection_equal (&view->request->selection, gb_graph_get_selection (graph)))
    return;

  const GbRange time = gb_range_intersect (view->request->range, view->activity->extent);

  set_number (bookmark, ROW_START_ATTRIBUTE, time.start_ns);
  set_number (bookmark, ROW_END_ATTRIBUTE, time.end_ns);
}

/* With GB_NULL, the file that sets time zero. */
static void
mark_file (GbBookmark *bookmark, const GbTrace *trace, gint64 file)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  g_autofree char *name = g_filename_display_basename (gb_trace_get_path (trace));

  for (guint i = 0; joined != NULL && file == GB_NULL && i < joined->files->len; i++)
    if (gb_joined_get_file (joined, i)->alignment == GB_ALIGNMENT_FIRST)
      file = i;
  gb_element_set (bookmark->source, FILE_ATTRIBUTE,
                  joined != NULL ? gb_joined_get_file (joined, file)->name : name);
  set_number (bookmark, FILE_ZERO_ATTRIBUTE, joined != NULL ? gb_joined_get_file (joined, file)->zero_ns : 0);
}

static void
mark_row (GbBookmark *bookmark, GbGraph *graph, GbGraphState *copy)
{
  const GbView *view = gb_graph_get_view (graph);
  const guint64 path = gb_graph_get_cursor (graph);
  const guint32 number = view != NULL && gb_selection_has (gb_graph_get_selection (graph), path)
                           ? gb_outline_find (view->outline, path)
                           : GB_NO_LINE;

  if (number == GB_NO_LINE)
    return;

  const GbLine line = gb_outline_get_line (view->outline, number);
  g_autofree char *name = name_line (view, &line);

  *gb_id_map_slot (&copy->selected, path) |= GB_MARK_SELECTED;
  mark_time_of_rows (bookmark, graph);
  if (view->comparison == NULL)
    mark_file (bookmark, view->request->trace, view->focus.file);
  if (view->plan->custom == NULL)
    mark_trail (bookmark, view, &line);
  gb_element_set (bookmark->source, ROW_TEXT_ATTRIBUTE, name);
  /* The rows above may be open without a mark, as those of the hottest path are. */
  for (const GbNode *node = line.is_row ? line.node : line.node->parent; node != NULL && node->parent != NULL;
       node = node->parent)
    if (gb_id_map_get (&copy->expansion, node->path) == GB_EXPANSION_UNMARKED)
      *gb_id_map_slot (&copy->expansion, node->path) = GB_EXPANSION_OPEN;
}

GbBookmark *
gb_bookmark_new (GbTab *tab, GbGraph *graph)
{
  GbBookmark *bookmark = gb_tab_save (tab, GB_SAVE_AS_SHOWN);
  const GbRange selection = gb_timeline_get (gb_tab_get_timeline (tab))->selection;
  g_autofree char *guid = g_uuid_string_random ();
  guint index = 0;

  g_clear_pointer (&bookmark->source, gb_element_unref);
  bookmark->source = gb_element_new ("View");
  gb_element_set (bookmark->source, TAB_ATTRIBUTE, bookmark->guid);
  gb_text_set (&bookmark->guid, guid);
  mark_file (bookmark, gb_timeline_get (gb_tab_get_timeline (tab))->trace, GB_NULL);
  if (gb_range_is_set (selection) && gb_range_length (selection) == 0)
    set_number (bookmark, MOMENT_ATTRIBUTE, selection.start_ns);
  if (g_ptr_array_find ((GPtrArray *) gb_tab_get_graphs (tab), graph, &index))
    mark_row (bookmark, graph, bookmark->graphs->pdata[index]);
  set_number (bookmark, GRAPH_ATTRIBUTE, index);
  if (!gb_text_is_empty (gb_element_get (bookmark->source, ROW_TEXT_ATTRIBUTE)))
    gb_text_set (&bookmark->title, gb_element_get (bookmark->source, ROW_TEXT_ATTRIBUTE));
  return bookmark;
}

void
gb_bookmark_set_texts (GbBookmark *bookmark, const char *name, const char *note)
{
  g_autoptr (GbElement) shared = bookmark->source;

  bookmark->source = gb_element_derive (shared, "View");
  gb_element_set (bookmark->source, NOTE_ATTRIBUTE, gb_text_is_empty (note) ? NULL : note);
  gb_text_set (&bookmark->title, name);
}

static gboolean
is_time (gint64 time_ns)
{
  return time_ns > -GB_TIME_LIMIT && time_ns < GB_TIME_LIMIT;
}

/* GB_NULL if @trace has no file of that name. */
static gint64
find_zero (const GbTrace *trace, const char *name)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  g_autofree char *own = g_filename_display_basename (gb_trace_get_path (trace));

  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    if (g_strcmp0 (gb_joined_get_file (joined, i)->name, name) == 0)
      return gb_joined_get_file (joined, i)->zero_ns;
  return joined == NULL && g_strcmp0 (own, name) == 0 ? 0 : GB_NULL;
}

void
gb_bookmark_follow_file (GbBookmark *bookmark, const GbTrace *trace)
{
  static const char *const times[] = { FILE_ZERO_ATTRIBUTE, MOMENT_ATTRIBUTE, ROW_START_ATTRIBUTE,
                                       ROW_END_ATTRIBUTE };
  GbRange *const ranges[] = { &bookmark->range, &bookmark->selection, &bookmark->highlight };
  const gint64 before_ns = get_number (bookmark, FILE_ZERO_ATTRIBUTE);
  const gint64 now_ns = find_zero (trace, gb_element_get (bookmark->source, FILE_ATTRIBUTE));

  if (!is_time (before_ns) || !is_time (now_ns) || now_ns == before_ns || bookmark->comparison != NULL)
    return;

  g_autoptr (GbElement) shared = bookmark->source;

  bookmark->source = gb_element_derive (shared, "View");
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    if (is_time (get_number (bookmark, times[i])))
      set_number (bookmark, times[i], get_number (bookmark, times[i]) + now_ns - before_ns);
  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (is_time (ranges[i]->start_ns) && is_time (ranges[i]->end_ns) && gb_range_length (*ranges[i]) > 0)
      *ranges[i] =
        (GbRange){ ranges[i]->start_ns + now_ns - before_ns, ranges[i]->end_ns + now_ns - before_ns };
}

const char *
gb_bookmark_get_name (const GbBookmark *bookmark)
{
  return bookmark->title != NULL ? bookmark->title : "";
}

const char *
gb_bookmark_get_note (const GbBookmark *bookmark)
{
  const char *note = gb_element_get (bookmark->source, NOTE_ATTRIBUTE);

  return note != NULL ? note : "";
}

static GbRange
get_selection (const GbBookmark *bookmark)
{
  const gint64 moment_ns = get_number (bookmark, MOMENT_ATTRIBUTE);

  if (moment_ns > -GB_TIME_LIMIT && moment_ns < GB_TIME_LIMIT)
    return (GbRange){ moment_ns, moment_ns };
  return gb_range_length (bookmark->selection) > 0 ? bookmark->selection : GB_NO_RANGE;
}

GbRange
gb_bookmark_get_time (const GbBookmark *bookmark)
{
  const GbRange row = { get_number (bookmark, ROW_START_ATTRIBUTE),
                        get_number (bookmark, ROW_END_ATTRIBUTE) };

  if (gb_range_is_set (get_selection (bookmark)))
    return get_selection (bookmark);
  if (row.start_ns > -GB_TIME_LIMIT && row.start_ns <= row.end_ns && row.end_ns < GB_TIME_LIMIT)
    return row;
  return gb_range_length (bookmark->range) > 0 ? bookmark->range : GB_NO_RANGE;
}

static char *
describe_time (const GbBookmark *bookmark)
{
  const GbRange time = gb_bookmark_get_time (bookmark);

  if (!gb_range_is_set (time))
    return g_strdup (_ ("Whole trace"));
  if (gb_range_length (time) > 0)
    return gb_health_describe_range (time);

  g_autofree char *seconds = gb_format_real ((double) time.start_ns / GB_NS_PER_S, 6);

  return g_strdup_printf (_ ("At %s s"), seconds);
}

char *
gb_bookmark_describe_place (const GbBookmark *bookmark)
{
  const char *row = gb_element_get (bookmark->source, ROW_TEXT_ATTRIBUTE);
  g_autofree char *time = describe_time (bookmark);

  return g_strjoin (" · ", time, gb_text_is_empty (row) ? NULL : row, NULL);
}

/* Either is NULL if there is no such graph. */
static const GbGraphState *
get_marked_state (const GbBookmark *bookmark)
{
  const guint64 index = get_number (bookmark, GRAPH_ATTRIBUTE);

  return index < bookmark->graphs->len ? bookmark->graphs->pdata[index] : NULL;
}

static GbGraph *
find_marked_graph (const GbBookmark *bookmark, GbWorkspace *workspace, GbTab *tab)
{
  const GbGraphState *wanted = get_marked_state (bookmark);
  const GPtrArray *graphs = gb_tab_get_graphs (tab);

  for (guint i = 0; wanted != NULL && i < graphs->len; i++)
    {
      const GbGraphState *shown = gb_graph_get_state (graphs->pdata[i]);
      const GbTable *table = gb_graph_get_table (graphs->pdata[i]);

      if (table != NULL && g_strcmp0 (shown->guid, wanted->guid) == 0 &&
          gb_preset_equal (shown->preset, gb_library_complete (gb_workspace_get_library (workspace), table,
                                                               wanted->preset, NULL)))
        return graphs->pdata[i];
    }
  return NULL;
}

/* Its own tab, or one that an earlier visit opened. */
static GbTab *
find_tab (const GbBookmark *bookmark, GbWorkspace *workspace)
{
  const GPtrArray *tabs = gb_workspace_get_tabs (workspace);

  for (guint i = 0; i < tabs->len; i++)
    {
      GbTab *tab = tabs->pdata[i];

      if ((g_strcmp0 (gb_tab_get_guid (tab), gb_element_get (bookmark->source, TAB_ATTRIBUTE)) == 0 ||
           g_str_has_prefix (gb_tab_get_title (tab), gb_bookmark_get_name (bookmark))) &&
          g_strcmp0 (gb_tab_get_comparison (tab), bookmark->comparison) == 0 &&
          (get_marked_state (bookmark) == NULL || find_marked_graph (bookmark, workspace, tab) != NULL))
        return tab;
    }
  return NULL;
}

static GbTab *
open_copy (const GbBookmark *bookmark, GbWorkspace *workspace)
{
  g_autoptr (GbProfile) profile = gb_profile_new ();
  GbTabState copy = *bookmark;

  copy.source = NULL;
  g_ptr_array_set_free_func (profile->tabs, NULL);
  g_ptr_array_add (profile->tabs, &copy);
  gb_workspace_apply (workspace, profile, gb_bookmark_get_name (bookmark));
  return gb_workspace_get_current (workspace);
}

void
gb_bookmark_visit (const GbBookmark *bookmark, GbWorkspace *workspace)
{
  GbTab *tab = find_tab (bookmark, workspace);

  if (tab == NULL)
    tab = open_copy (bookmark, workspace);

  GbTimeline *timeline = gb_tab_get_timeline (tab);
  GbGraph *graph = find_marked_graph (bookmark, workspace, tab);
  g_auto (GStrv) trail = read_trail (bookmark);

  gb_workspace_set_current (workspace, tab);
  gb_timeline_zoom_to (timeline, gb_range_length (bookmark->range) > 0
                                   ? bookmark->range
                                   : gb_trace_get_info (gb_workspace_get_trace (workspace))->recorded);
  gb_timeline_select (timeline, get_selection (bookmark));
  if (graph != NULL && gb_element_get (bookmark->source, ROW_TEXT_ATTRIBUTE) != NULL)
    {
      gb_graph_restore_place (graph, get_marked_state (bookmark), trail);
      gb_graph_end_select (graph);
    }
}
