/* The commands as tools. A tool's arguments are its command's operands, and the options that are marked with
 * GB_OPTION_SAFE. */
#pragma once

#include "app/cli/gb-cli.h"
#include "app/cli/mcp/gb-json.h"
#include "app/cli/mcp/gb-mcp-access.h"

#define GB_USUAL_ANSWER_BYTES 12000
#define GB_LEAST_ANSWER_BYTES 2000
#define GB_MOST_ANSWER_BYTES 4000000

typedef struct
{
  const GbCommand *command;
  const char *advice;         /* for the assistant, after the command's summary */
  const char *usual_top;      /* may be NULL */
  const char *required;       /* an option; may be NULL */
  const char *second_operand; /* the name of its argument; may be NULL */
  const char *window_option;  /* that takes the second operand */
  const char *window_part;    /* for --show; may be NULL */
} GbMcpTool;

/* Fails with the nearest name. */
const GbMcpTool *gb_mcp_tools_find (const char *name, GError **error);
/* The array that tools/list gives. */
json_object *gb_mcp_tools_describe (const GbMcpAccess *access);

/* Whether the second operand of @tool is a trace, too. */
gboolean gb_mcp_tool_compares (const GbMcpTool *tool);
/* The safe GOptionEntries, of which only the names, kinds and texts can be used. */
GArray *gb_mcp_tool_list_options (const GbMcpTool *tool);
/* Whether only the person who starts the server can give the option @name. */
gboolean gb_mcp_is_server_option (const char *name);

/* The argument that stands for @option. */
char *gb_mcp_name_argument (const GOptionEntry *option);
