#include "tests/events/gb-event-samples.h"

#define PUT(session, bytes) gb_etl_session_put_bytes (session, bytes, sizeof (bytes) - 1)

const char gb_sample_manifest[] =
  "<?xml version='1.0' encoding='UTF-8'?>\n"
  "<instrumentationManifest xmlns='http://schemas.microsoft.com/win/2004/08/events'>\n"
  "<instrumentation><events><provider name='Café' guid='{" PROVIDER "}'>\n"
  " <tasks><task name='t' value='1' message='$(string.task)' "
  "eventGUID='{99999999-2222-3333-4444-555555555555}'>\n"
  "  <opcodes><opcode name='Pay' value='12'/></opcodes></task></tasks>\n"
  " <opcodes><opcode name='Pay' value='40' message='Other'/></opcodes>\n"
  " <maps><valueMap name='Size'><map value='0x2' message='$(string.large)'/></valueMap>\n"
  "  <bitMap name='Extras'><map value='1' message='Milk'/><map value='4' message='Sugar'/></bitMap></maps>\n"
  " <templates><template tid='order'>\n"
  "  <data name='Size' inType='win:UInt8' map='Size'/><data name='Extras' inType='win:UInt16' "
  "map='Extras'/>\n"
  "  <data name='N' inType='win:UInt16'/><data name='Code' inType='win:UnicodeString' length='N'/>\n"
  "  <struct name='Lines' count='N'><data name='Size' inType='win:UInt8'/>\n"
  "   <data name='Key' inType='win:Binary' length='Size'/></struct>\n"
  "  <data name='Pair' inType='win:AnsiString' count='2'/><data name='Till' inType='win:Pointer'/>\n"
  "  <data name='Port' inType='win:UInt16' outType='win:Port'/><data name='Last' inType='win:Int16'/>\n"
  " </template></templates>\n"
  " <events><event value='1' version='1' task='t' opcode='Pay' template='order' message='$(string.order)'/>\n"
  "  <event value='2' task='t' opcode='win:Stop'/><event value='0x3' opcode='Pay'/></events>\n"
  "</provider></events></instrumentation>\n"
  "<localization><resources culture='de-DE'><stringTable><string id='task' value='Bestellung'/>\n"
  " <string id='large' value='Groß '/></stringTable></resources>\n"
  "<resources culture='en-US'><stringTable><string id='task' value='Order'/>\n"
  " <string id='order' value='%1 with %2.%n%9!04d! at 100%%, %12 %4!s!%!%0 unseen'/>\n"
  "</stringTable></resources></localization></instrumentationManifest>\n";

const char gb_sample_format_file[] =
  "// PDB: shop.pdb\r\n" PROVIDER " shop // SRC=till.c MJ= MN=\r\n"
  "#typev till_c36 10 \"%0%!FUNC!:%!LINE! \\\"%10!-4s!\\\" %11!5d! %12!u! %13!#06x! %14!c! %15!.2f! %16!p! "
  "5%% %n\" // LEVEL=ALL FUNC=pay\r\n"
  "{\r\nname, ItemString -- 10\r\na, ItemLong -- 11\r\nb, ItemLong -- 12\r\nc, ItemShort -- 13\r\nd, "
  "ItemChar -- 14\r\n"
  "e, ItemDouble -- 15\r\nf, ItemPtr -- 16\r\n}\r\n"
  "#typev till_c40 11 \"%01st %10!s! %11!s! %12!s! %13!s!\" // LEVEL=ALL FUNC=pay\r\n"
  "{\r\ns, ItemEnum(STATE) -- 10\r\nf, ItemFlagsEnum(STATE) -- 11\r\nl, ItemListByte(no,yes) -- 12\r\nm, "
  "ItemSetShort(a,b,c) -- 13\r\n}\r\n"
  "#typev till_c44 12 \"%0%10!s! %11!.2s! %12!s! %13!s! %14!s! %15!s! %16!d!\" // LEVEL=ALL FUNC=pay\r\n"
  "{\r\na, ItemPWString -- 10\r\nb, ItemPString -- 11\r\nc, ItemWString -- 12\r\nd, ItemHexDump -- 13\r\ne, "
  "ItemSid -- 14\r\n"
  "f, ItemTimeDelta -- 15\r\ng, ItemChar -- 16\r\n}\r\n"
  "#enumv STATE\r\n{\r\nOpen,0x1\r\nPaid,0x2\r\n}\r\n";

void
gb_sample_emit_order (GbEtlSession *session)
{
  PUT (session, "\2"
                "\x0d\0"
                "\2\0"
                "o\0k\0"
                "\1\xab"
                "\2\1\2"
                "x\0y\0");
  gb_etl_session_put (session, 0xabc0, 8);
  PUT (session, "\1\xbb"
                "\xf9\xff");
  gb_etl_session_emit_manifested (session, EVENT (.id = 1, .version = 1, .opcode = 12));
}

void
gb_sample_emit_messages (GbEtlSession *session)
{
  PUT (session, "Al\0"
                "\xfe\xff\xff\xff"
                "\xfe\xff\xff\xff"
                "\xab\0"
                "Z"
                "\0\0\0\0\0\0\4\x40");
  gb_etl_session_put (session, 0xabc0, 8);
  gb_etl_session_emit_wpp (session, EVENT (.id = 10));
  PUT (session, "\2\0\0\0"
                "\3\0\0\0"
                "\1"
                "\5\0");
  gb_etl_session_emit_wpp (session, EVENT (.id = 11));
  PUT (session, "\2\0w\0"
                "\3\0xyz"
                "v\0\0\0"
                "\2\0\1\2"
                "\1\1\0\0\0\0\0\5\x12\0\0\0");
  gb_etl_session_put (session, 15000000, 8);
  gb_etl_session_put (session, 7, 1);
  gb_etl_session_emit_wpp (session, EVENT (.id = 12));
}

void
gb_sample_emit_merged (GbEtlSession *session)
{
  const GbProviderEvent *event = EVENT (.id = 5, .opcode = 1, .provider_name = "Shop ");

  gb_etl_session_emit_map_info (session, event, "Colour", FALSE, (const char *[]){ "Red ", "Green ", NULL });
  gb_etl_session_emit_event_info (
    session, event,
    &(GbWriterSchema){ "Paint ", "win:Start", "%1 on %4, then %5. ",
                       FIELDS ({ "Colour", GB_IN_UINT8, .map = "Colour" }, { "N", GB_IN_UINT8 },
                               { "Walls", GB_IN_STRUCT, 2, .is_counted = TRUE }, { "Name", GB_IN_UTF16 },
                               { "Sides", GB_IN_UINT8, .map = "Sides" }, { "Host", GB_IN_UINT32, 23 },
                               { "Last", GB_IN_UINT8, 16, 2 }) });
  gb_etl_session_emit_map_info (session, event, "Sides", TRUE, (const char *[]){ "In", "Out", NULL });
  PUT (session, "\1"
                "\2"
                "n\0\0\0\3"
                "s\0\0\0\0"
                "\x0a\0\0\1"
                "\x0a\x0b");
  gb_etl_session_emit_manifested (session, EVENT (.id = 5, .opcode = 1));
}

void
gb_sample_emit_nested (GbEtlSession *session)
{
  PUT (session, "\2\0"
                "a\0"
                "\1\0\1"
                "\2"
                "b\0"
                "\0\0"
                "\3"
                "\x09");
  gb_etl_session_emit_tracelogging (
    session, EVENT (.provider_name = "Shop"), "Basket",
    FIELDS ({ "items", GB_IN_STRUCT, 3, .is_counted = TRUE }, { "name", GB_IN_ANSI },
            { "sizes", GB_IN_UINT8, .is_counted = TRUE }, { "box", GB_IN_STRUCT, 1 },
            { "width", GB_IN_UINT8 }, { "last", GB_IN_UINT8 }));
}
