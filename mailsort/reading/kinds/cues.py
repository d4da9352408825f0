"""The header names, addresses and words that give a kind of mail away.

Headers and addresses are the same in every language, and decide whether a machine sent a message, and whether
to many people or to one. Words only choose among the kinds of machine-made mail.
"""

import re


def _headers(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


def _any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """Matches lower-case text. `*` is more letters, `_` is a space, and `unspaced` words match anywhere."""
    whole = "|".join(words.split()).replace("*", r"\w{0,20}").replace("_", " ")
    return re.compile("|".join([rf"\b(?:{whole})\b", *unspaced.split()]))


BOUNCE_HEADERS = _headers("x-failed-recipients x-ms-exchange-message-is-ndr")
LIST_SERVER_HEADERS = _headers(
    "mailing-list x-mailing-list x-beenthere x-mailman-version x-google-group-id x-ml-name"
)
TOOL_HEADERS = _headers(
    """x-github-reason x-github-recipient-address x-github-sender x-gitlab-project x-gitlab-notificationreason
    x-gitea-reason x-forgejo-reason x-gerrit-messagetype x-bugzilla-reason x-jira-fingerprint x-redmine-host
    x-atlassian-mail-message-id x-trac-project x-phabricator-sent-this-message x-launchpad-message-rationale
    x-debian-pr-message x-jenkins-job x-git-refname x-cron-env x-discourse-topic-id x-rt-ticket
    x-linkedin-template x-facebook-notify x-notifications x-google-notification-metadata robot-id"""
)
"""Of code hosts, trackers, social networks and cron."""
CAMPAIGN_HEADERS = _headers(
    """list-unsubscribe list-id x-campaign x-campaignid x-campaign-id x-rpcampaign x-mailing-id x-maillist-id
    x-marketoid x-newsletter x-beehiiv-type x-listmonk-campaign"""
)
"""Of one message that goes to many subscribers."""
SERVICE_HEADERS = _headers(
    """feedback-id x-feedback-id x-sg-eid x-ses-outgoing x-mailgun-sid x-mandrill-user x-mc-user x-msfbl
    x-pm-message-id x-sfmc-stack x-job x-csa-complaints x-mj-mid x-sib-id x-report-abuse x-complaints-to
    x-sfdc-lk x-amazon-mail-relay-type"""
)
"""Of the services that deliver mail for firms, be it an advert or a receipt."""
MARKED_HEADERS = (
    BOUNCE_HEADERS
    | LIST_SERVER_HEADERS
    | TOOL_HEADERS
    | CAMPAIGN_HEADERS
    | SERVICE_HEADERS
    | _headers("list-post precedence auto-submitted")
)
CLIENT_HEADERS = _headers("user-agent thread-index x-ms-has-attach x-gmail-original-message-id")
"""Of the programs that people write with."""
PERSONAL_FEEDBACK = re.compile(rb"fastmail|proton|tuta|:user:", re.IGNORECASE)
"""Some providers put a Feedback-ID on their customers' own letters."""
LIST_OWNER = re.compile(rb"owner-|-(?:owner|admin|bounces|request)[@+]", re.IGNORECASE)

# These match the part of an address before the @, with spaces for its punctuation and digits.
BOUNCER = _any_of("mailer_?daemon mail_daemon post_?master mdaemon")
NOTIFIER = _any_of(
    """*notif* notify alerts? alarms? *daemon bot robot *(?:build|test)bot cron jenkins bugzilla listserv
    majordomo jira gitlab nagios monitoring builds statements? verify verification benachrichtigung*
    powiadomieni*"""
)
UNATTENDED = _any_of(
    """*no_?reply* *do_?not_?(?:reply|respond)* auto_?(?:reply|mail|confirm)* automat(?:ed|ic) mailer
    ne_?pas_?repondre no_?responder nao_?responda nicht_?antworten keine_?antwort non_?rispondere"""
)
SELLER = _any_of(
    """orders? receipts? invoices? billing shipments? shipping tracking* auto_confirm purchases? bestell*
    rechnung* versand* commandes? factur* pedidos? ordini zamowieni* faktur*"""
)
CARRIER = _any_of(
    """bookings? reservations? itinerar* e_?tickets? check_?in boarding* flights? buchung* reservierung*
    reservas? prenotazion* rezerwacj*"""
)
ADVERTISER = _any_of("offers? deals? promo* marketing angebote? offres? ofertas? offerte aanbieding*")
PUBLISHER = _any_of("*newsletters? digest nieuwsbrief boletin rss* feeds?")
FRONT_DESK = _any_of("info news hello contact team updates? mail email press events? kontakt service support")
"""A person may well write from these, so they count only beside another sign."""

ORDER_MARKUP = re.compile(r"""(?:schema\.org/|"@type"\s*:\s*")(?:Order|Invoice|ParcelDelivery)\b""")
TRAVEL_MARKUP = re.compile(r"(?:Flight|Lodging|Train|Bus|Boat|RentalCar)Reservation\b")
"""The schema.org types that senders embed for Gmail and Outlook."""
REFERENCE = re.compile(
    r"(?<![$€£\d.,])\d{5,}|#\s?[A-Z]*-?\d{4}|\b(?=[A-Z\d]{6}\b)(?:[A-Z]+\d+[A-Z]|\d+[A-Z]+\d)"
)
"""An order number, or a booking code of six letters and digits."""
ORDER = _any_of(
    """order ordered receipt invoice purchase refund* shipped dispatched shipment parcel packages? delivery
    delivered on_its_way *bestell* *rechnung quittung *beleg *sendung paket* versand* versendet
    *lieferung zugestellt commande facture reçu colis livraison expédiée? pedido factura recibo compra envío
    enviado entrega paquete encomenda fatura nota_fiscal ordine fattura ricevuta spedizione pacco consegna
    factuur pakket bezorg* zamówieni* faktur* paczk* przesyłk* kvitto kvittering beställning ordre tilaus*
    objednávk* sipariş* kargo* заказ* чек посылк* замовлення""",
    "注文 領収 請求書 発送 配達 订单 訂單 发票 發票 收据 发货 주문 영수증 배송",
)
JOURNEY = _any_of(
    """flights? boarding itinerary e-?ticket check-in booking reservation your_(?:trip|stay|journey|train)
    flug* bordkarte buchung* reservierung* reise anreise abreise fahrkarte* votre_vol embarquement
    réservation voyage séjour vuelo embarque reserva viaje voo viagem volo imbarco prenotazione viaggio
    vlucht instapkaart boeking je_reis lotu rezerwacj* podróż* resa bokning flyg* rejse lento* varaus*
    letenk* uçuş* rezervasyon* рейс* бронировани* посадочный""",
    "搭乗 航空券 宿泊 旅程 航班 机票 機票 登机 行程 항공권 탑승",
)
OFFER = _any_of(
    """sale clearance discounts? coupons? vouchers? promo_code free_(?:shipping|delivery) shop_now buy_now
    black_friday cyber_monday deals new_arrivals *rabatt* gutschein* angebote? reduziert versandkostenfrei
    soldes promos? réductions? remise rebajas descuentos? ofertas? descontos? promoç* cupom sconti? saldi
    offert[ae] korting aanbieding* promocj* wyprzedaż* rabat* tilbud erbjudande* slev[ay] indirim* скидк*
    распродаж* знижк*""",
    r"\d\s?%\s?off [-−–]\s?\d\d\s?% [$€£]\d+\soff セール 割引 クーポン 折扣 优惠 優惠 促销 할인 쿠폰",
)
PRICE = re.compile(r"[.,]9[059](?!\d)")
"""The ending of a shop's price, in any currency."""
_OPT_OUT = """unsubscribe|opt out|mail preferences|subscription preferences|abmelden|abbestellen
|désinscri|désabonn|de baja|descadastr|disiscri|uitschrijven|afmelden|wypisz|avregistrera|отписаться
|配信停止|配信解除|退订|수신거부"""
OPT_OUT = tuple(map(str.strip, _OPT_OUT.split("|")))
"""Parts of words, which are much quicker to find in a page of HTML than a pattern is."""
