"""Words that make no name, however often a folder's mail uses them."""

import re

_GREETINGS = """hello hey hiya howdy dear greetings regards cheers sincerely thanks thank thx congrats bye
please fyi hallo moin servus liebe lieber liebes geehrte geehrter gruß gruss grüße grüsse grüßen
freundlichen danke bonjour salut cordialement merci bises hola saludos saludo gracias estimado estimada
abrazo olá obrigado obrigada abraço abraços atenciosamente ciao salve saluti cordiali grazie buongiorno
hoi beste groet groeten bedankt hej hälsningar hilsen mvh tack takk hei terveisin kiitos witam witajcie
cześć pozdrawiam pozdrawiamy pozdrowienia pozdr dziękuję dzięki serdecznie szanowni ahoj pozdravem děkuji
merhaba merhabalar selam selamlar saygılar saygılarımla teşekkürler teşekkür sevgiler arkadaşlar привет
здравствуйте уважением спасибо 你好 您好 谢谢 謝謝 各位 皆様 안녕하세요 감사합니다"""
_MAIL = """fwd subject message forwarded wrote schrieb écrit escribió scritto pisze napisał yazdı konu
betreff sent cc mailto attached attachment attachments csv doc docx gif jpeg jpg pdf png ppt pptx rtf txt
xls xlsx zip htm html http https www com org nbsp smtp mime unsubscribe"""
_DATES = """january february march april june july august september october november december feb apr jun
jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday tue thu fri today
tomorrow tonight yesterday januar februar märz mai juni juli oktober dezember montag dienstag mittwoch
donnerstag freitag samstag sonntag uhr janvier février avril juin juillet août septembre octobre novembre
décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre gennaio
febbraio aprile maggio giugno luglio settembre ottobre dicembre stycznia lutego marca kwietnia maja
czerwca lipca sierpnia września października listopada grudnia ocak şubat nisan mayıs haziran temmuz
ağustos eylül ekim kasım aralık"""
_FUNCTION_WORDS = """konusunda konusu hakkında tarihinde tarihli üzerinde üzerine içerisinde ilgili
yönelik şekilde olacak olacaktır bulunan aşağıdaki będziemy którego której dotyczące odnośnie nin nın nun
nün"""
"""Postpositions and the like that the stop lists of Turkish and Polish lack."""
EMPTY = frozenset(f"{_GREETINGS} {_MAIL} {_DATES} {_FUNCTION_WORDS}".split())
"""They say nothing of a topic."""

_VAGUE = """action address afternoon agenda answer approval article asap business call change changes
comments company confidential copy daily date day days details document documents draft email error file
files final follow form happy help idea important info information issue issues item items jan latest
letter link list mail mar meeting memo misc monthly morning need new nice night nite note notes notice
number part plan problem question questions reminder reply report request response review revision sat
schedule status stuff summary sun team test thing things time update updates urgent version wed week
weekly year frage fragen termin einladung erinnerung angaben prozent"""
VAGUE = frozenset(_VAGUE.split())
"""They fit any topic, and so make a name only as part of a phrase."""

OFFENSIVE = re.compile(
    r"fuck|shit|bitch|cunt|asshole|nigg[ae]|faggot|whore|porn|wank|schei(?:ß|ss)|arschl|kurw|хуй|пизд|бляд|"
    r"^(?:ass|arse|bastards?|boobs?|cocks?|crap|damn|dicks?|idiots?|jerks?|morons?|nazis?|penis|piss\w*|"
    r"pussy|rape[ds]?|retard\w*|sexy?|sluts?|stupid|sucks?|tits|twat|liars?|lies|hate|kill\w*|murder\w*|"
    r"dead|getötet\w*|tote[nr]?|arsch|fick\w*|hure|merde|putain|connard|mierda|puta|joder|coño|"
    r"cazzo|merda|stronzo|porra|caralho|chuj\w*|jeba\w+|orospu|siktir|сука)$"
)
"""Or upsetting, in a list of folders that others may see."""

_THEMES = {
    "Announcements": "announce announcement pleased employees organization organizational chairman",
    "Appointments": "appointment dentist doctor clinic prescription checkup",
    "Conferences": "conference speakers speaker registration seminar keynote workshop sessions",
    "Contracts": "contract contracts agreement agreements amendment clause executed signature",
    "Family": "mom mum dad grandma grandpa granny kids aunt uncle",
    "Finance": "invoice invoices budget payment expenses tax taxes accounting",
    "Housing": "rent landlord lease tenant mortgage apartment miete wohnung nebenkosten",
    "Meetings": "meeting meetings agenda minutes calendar attend attendees reschedule",
    "News": "news article articles press reuters reporter headlines newsletter",
    "Personal": "love fun weekend dinner birthday party wedding friends hope funny joke cute baby beer",
    "Recruiting": "resume résumé candidate candidates interview interviews recruiting hiring applicant",
    "School": "school teacher homework pupils classroom parents",
    "Sports": "game games football soccer league tournament golf basketball playoffs",
    "Travel": "flight flights hotel trip itinerary airport airline travel",
}
THEMES = {name: words.split() for name, words in _THEMES.items()}
"""Plain names for mail that shares a sphere of life, but no phrase."""


def is_unfit(word: str) -> bool:
    """Whether a word in lower case may be neither a term nor part of a name."""
    return word in EMPTY or OFFENSIVE.search(word) is not None
