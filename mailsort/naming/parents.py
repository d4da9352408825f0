"""The conventional folder for each kind of machine-made mail."""

from collections.abc import Iterable

from mailsort.maildir.names import INBOX
from mailsort.naming.addresses import as_in_address
from mailsort.reading.kinds import Kind

_NAMES = {
    Kind.LIST: """Lists, List, Mailing Lists, Mailing List, Mail Lists, ML, MLs, Forums, Groups, Listen,
        Mailinglisten, Listes, Listes de diffusion, Listas, Listas de correo, Liste, Lijsten, Listy, Listor,
        Рассылки, メーリングリスト, 邮件列表""",
    Kind.NEWSLETTER: """Newsletters, Newsletter, Subscriptions, The Feed, Rundbriefe, Infolettres,
        Lettres d'information, Boletines, Boletins, Nieuwsbrieven, Nyhetsbrev, Newslettery, Bültenler,
        メルマガ, ニュースレター, 订阅, 뉴스레터""",
    Kind.PROMOTION: """Promotions, Promotion, Promos, Promo, Offers, Deals, Ads, Adverts, Advertising,
        Werbung, Angebote, Publicité, Pubs, Promociones, Publicidad, Ofertas, Promoções, Promozioni,
        Pubblicità, Reclame, Aanbiedingen, Reklam, Reklamy, Promocje, Реклама, Промоакции, プロモーション,
        广告, 推广, 프로모션""",
    Kind.NOTIFICATION: """Notifications, Notification, Alerts, Updates, Automated, Benachrichtigungen,
        Notificaciones, Notificações, Notifiche, Meldingen, Notificaties, Aviseringar, Powiadomienia,
        Bildirimler, Уведомления, 通知, 알림""",
    Kind.RECEIPT: """Receipts, Receipt, Orders, Purchases, Invoices, Bills, Shopping, Paper Trail,
        Receipts & Orders, Orders & Receipts, Rechnungen, Bestellungen, Belege, Quittungen, Einkäufe,
        Factures, Commandes, Achats, Facturas, Pedidos, Compras, Recibos, Faturas, Fatture, Ordini,
        Acquisti, Ricevute, Facturen, Bestellingen, Kvitton, Kvitteringer, Faktury, Zamówienia, Zakupy,
        Faturalar, Siparişler, Заказы, Покупки, Чеки, 領収書, 注文, 订单, 发票, 영수증""",
    Kind.TRAVEL: """Travel, Travels, Trips, Bookings, Reisen, Reise, Voyages, Voyage, Viajes, Viagens, Viaggi,
        Reizen, Resor, Rejser, Podróże, Seyahat, Путешествия, Поездки, 旅行, 여행""",
    Kind.BOUNCE: "Bounces, Bounced, Undeliverable, Undelivered, Returned Mail, Unzustellbar, Rückläufer",
}
PARENTS = {kind: names.partition(",")[0] for kind, names in _NAMES.items()}
_RANKS = {
    kind: {as_in_address(name): rank for rank, name in enumerate(names.split(","))}
    for kind, names in _NAMES.items()
}


def parent_for(kind: Kind, folders: Iterable[str]) -> str | None:
    """Which of the user's `folders` is already the one for this kind. It may exist only as their first level.

    One further down, such as `Work/Invoices`, is for part of the kind only. The most conventional name wins.
    """
    ranks, found = _RANKS.get(kind, {}), []
    for folder in folders:
        levels = folder.split("/")
        top = int(levels[0] == INBOX)
        # People number their folders to put them in order.
        if len(levels) > top and (name := as_in_address(levels[top]).lstrip("0123456789")) in ranks:
            found.append((ranks[name], top, "/".join(levels[: top + 1])))
    return min(found)[2] if found else None
